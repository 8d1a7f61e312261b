import type { Run, RunEnd } from '../../core/runs/run';
import { describeProgress } from '../../protocol/wording';
import { withoutLinks } from './plain-text';
import { withProgressIfSlow } from './slow-progress';

/** By the clock, not by events: a countdown moves while nothing happens. */
const REFRESH_MS = 250;

/** Shows a run in a notification with a bar and a Cancel button, until it ends. */
export function showRunProgress(run: Run): Promise<RunEnd> {
  return withProgressIfSlow(run.state.start.title, run.done, (progress, token) => {
    token.onCancellationRequested(() => run.cancel());
    let shownPercent = 0;
    const report = (): void => {
      const now = Date.now();
      const percent = 100 * (run.state.progress(now)?.fraction ?? 0);
      // The editor's bar can't move back, so after a retry it waits for the run to catch up.
      const increment = percent > shownPercent ? percent - shownPercent : undefined;
      shownPercent += increment ?? 0;
      progress.report({ message: withoutLinks(describeProgress(run.state, now)), increment });
    };
    report();
    const timer = setInterval(report, REFRESH_MS);
    return run.done.finally(() => clearInterval(timer));
  });
}
