import type { Run, RunEnd } from '../../core/runs/run';
import { describeProgress } from '../../protocol/wording';
import { clip, withoutLinks } from './plain-text';
import { withProgressIfSlow } from './slow-progress';

/** By the clock, not by events: a countdown moves while nothing happens. */
const REFRESH_MS = 250;

/** The editor cuts a long message short, and the links come last. */
const TEXT_LENGTH = 300;

/** Shows a run in a notification with a bar and a Cancel button, until it ends. */
export function showRunProgress(run: Run): Promise<RunEnd> {
  return withProgressIfSlow(run.state.start.title, run.done, (progress, token) => {
    token.onCancellationRequested(() => run.cancel());
    let shownPercent = 0;
    let shownMessage = '';
    const report = (): void => {
      const now = Date.now();
      const percent = 100 * (run.state.progress(now)?.fraction ?? 0);
      // The editor's bar can't move back, so after a retry it waits for the run to catch up.
      const increment = percent > shownPercent ? percent - shownPercent : undefined;
      shownPercent += increment ?? 0;
      const message = describeWithLinks(run, now);
      // Each report redraws the links, which loses a click that is under way.
      if (message !== shownMessage || increment) progress.report({ message, increment });
      shownMessage = message;
    };
    report();
    const timer = setInterval(report, REFRESH_MS);
    return run.done.finally(() => clearInterval(timer));
  });
}

/** A progress notification can have no button but Cancel. */
function describeWithLinks(run: Run, now: number): string {
  const link = (label: string, command: string): string =>
    `[${label}](command:lakedeck.${command}?${encodeURIComponent(JSON.stringify([run.id]))})`;
  return [
    withoutLinks(clip(describeProgress(run.state, now), TEXT_LENGTH)),
    ...(run.state.waiting.size > 0 ? [link('Retry now', 'retryRunNow')] : []),
    link('Monitor', 'openRun'),
  ].join(' · ');
}
