import { html, type TemplateResult } from 'lit';
import { RUN_LOOKS, type MonitorHost, type RunAction, type RunStanding } from '../../src/protocol/monitor-page';
import type { Remote } from '../../src/protocol/rpc';
import type { RunState } from '../../src/protocol/run-state';
import { countOf, describeProgress } from '../../src/protocol/wording';
import { button, icon, primaryButton } from '../shared/controls';
import { notice, type Tone } from '../shared/notice';

type Host = Remote<MonitorHost>;

const ACTION_LABELS: Record<RunAction, string> = {
  retryRunNow: 'Retry now',
  cancelRun: 'Cancel',
  resumeRun: 'Resume',
  openRejectedRows: 'Open rejected rows',
};

const TONES: Record<RunState['status'], Tone> = {
  running: 'neutral',
  completed: 'good',
  failed: 'bad',
  cancelled: 'neutral',
  interrupted: 'warning',
};

export function heading(run: RunState, { actions }: RunStanding, host: Host): TemplateResult {
  const { title, engine, owner } = run.start;
  const { label, icon: name } = RUN_LOOKS[run.status];
  const facts = [label, `started ${new Date(run.startedAt).toLocaleString()}`, `engine ${engine}`];
  if (run.status === 'running' && !actions.includes('cancelRun')) facts.push(`process ${owner.pid} on ${owner.host}`);
  // Otherwise the buttons are in a notice, beside their cause.
  const hasButtons = run.status === 'running' && run.waiting.size === 0;
  return html`
    <header class=${run.status}>
      ${icon(name)}
      <div class="titles">
        <h1 class="clipped" title=${title}>${title}</h1>
        <div class="quiet run-facts">${facts.join(' · ')}</div>
      </div>
      <div class="buttons">${hasButtons ? actionButtons(actions, host) : []}</div>
    </header>
  `;
}

/** The countdown to a retry, the final message, and the run's notes. */
export function notices(run: RunState, { actions, remedies }: RunStanding, host: Host, now: number): TemplateResult[] {
  const shown: TemplateResult[] = [];
  if (run.waiting.size > 0) {
    const others = run.waiting.size > 1 ? `\n${countOf(run.waiting.size, 'task')} are waiting.` : '';
    const message = describeProgress(run, now) + others;
    shown.push(notice({ tone: 'warning', icon: 'watch', message, buttons: actionButtons(actions, host) }));
  }
  if (run.status !== 'running') {
    const buttons = actionButtons(actions, host, remedies.length > 0);
    if (remedies.length > 0) {
      buttons.push(html`<span class="quiet">Run again:</span>`);
      buttons.push(...remedies.map((label) => button(label, () => void host.runWithRemedy(label))));
    }
    shown.push(notice({ tone: TONES[run.status], icon: RUN_LOOKS[run.status].icon, message: run.message, buttons }));
  }
  if (run.notes.length > 0) shown.push(notice({ tone: 'neutral', icon: 'info', message: run.notes.join('\n') }));
  return shown;
}

function actionButtons(actions: RunAction[], host: Host, hasBetterWays = false): TemplateResult[] {
  return actions.map((action) => {
    const isPrimary = !hasBetterWays && (action === 'retryRunNow' || action === 'resumeRun');
    return (isPrimary ? primaryButton : button)(ACTION_LABELS[action], () => void host.act(action));
  });
}
