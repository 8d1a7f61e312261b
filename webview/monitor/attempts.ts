import { html, nothing, type TemplateResult } from 'lit';
import { RUN_LOOKS } from '../../src/protocol/monitor-page';
import type { AttemptState, RunState, TaskState } from '../../src/protocol/run-state';
import { formatDuration } from '../../src/protocol/wording';
import { icon } from '../shared/controls';

/** `waiting`: for a retry. */
export type ShownStatus = TaskState['status'] | 'waiting' | 'interrupted';

const ICONS: Partial<Record<ShownStatus, string>> = { pending: 'circle-large', queued: 'clock', waiting: 'watch' };

/** A task that the log leaves unfinished is not running if the run is over. */
export function shownStatus(run: RunState, status: TaskState['status']): ShownStatus {
  return run.status !== 'running' && (status === 'running' || status === 'queued') ? 'interrupted' : status;
}

export function statusIcon(status: ShownStatus): TemplateResult {
  const name = ICONS[status] ?? RUN_LOOKS[status as RunState['status']].icon;
  return html`<span class="status ${status}" role="img" aria-label=${status}>${icon(name)}</span>`;
}

export function runningTime({ startedAt, endedAt }: AttemptState, now: number): string {
  return startedAt === undefined ? '' : formatDuration(Math.max(0, (endedAt ?? now) - startedAt));
}

export function describeAttempt(run: RunState, attempt: AttemptState, number: number, now: number): string {
  const { status, cluster, startedAt } = attempt;
  const facts = [`Attempt ${number}: ${shownStatus(run, status)}`];
  if (startedAt !== undefined) facts.push(`started at ${formatDuration(startedAt - run.startedAt)}`);
  return [...facts, runningTime(attempt, now), cluster].filter(Boolean).join(' · ');
}

/** A task's attempts, with their retries and errors. */
export function attemptList(run: RunState, task: TaskState, now: number): TemplateResult {
  const entry = (attempt: AttemptState, place: number): TemplateResult => html`
    <li>
      ${statusIcon(shownStatus(run, attempt.status))}
      <div>
        <p>${describeAttempt(run, attempt, place + 1, now)}</p>
        ${attempt.retries.map(({ retry, of, error }) => html`<p class="quiet">Retry ${retry} of ${of}: ${error}</p>`)}
        ${attempt.error === undefined ? nothing : html`<p class="attempt-error">${attempt.error}</p>`}
      </div>
    </li>
  `;
  return html`
    <div class="attempts" tabindex="0" role="region" aria-label="Attempts">
      <p><b>${task.label}</b></p>
      ${
        task.attempts.length > 0
          ? html`<ol>
              ${task.attempts.map(entry)}
            </ol>`
          : html`<p class="quiet">Not started.</p>`
      }
    </div>
  `;
}
