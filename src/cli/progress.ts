import type { Run } from '../core/runs/run';
import { describeProgress } from '../protocol/wording';
import { printable, say } from './terminal';

const REDRAW_MS = 200;
const LOG_EVERY_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

/** One live line on a terminal, where Enter retries at once; elsewhere, a line now and then. */
export function showProgress(run: Run): void {
  const { stderr, stdin } = process;
  const line = (): string => printable(describeProgress(run.state, Date.now()));
  const draw = (): void => {
    if (run.state.stages.size === 0) return; // A password may be being asked for.
    const hint = run.state.waiting.size > 0 && stdin.isTTY ? '[Enter: retry now, Ctrl+C: cancel] ' : '';
    stderr.write(CLEAR_LINE + (hint + line()).slice(0, (stderr.columns || 80) - 1));
  };
  const timer = stderr.isTTY
    ? setInterval(draw, REDRAW_MS)
    : setInterval(() => {
        say(line());
      }, LOG_EVERY_MS);
  const retryNow = (): void => {
    run.retryNow();
  };

  run.onEvent((event) => {
    const message =
      event.type === 'note' ? event.message : event.type === 'retry' && !stderr.isTTY ? line() : undefined;
    if (stderr.isTTY && (message ?? event.type === 'run-end')) stderr.write(CLEAR_LINE);
    if (message) say(message);
    if (event.type === 'retry' && stdin.isTTY) stdin.off('data', retryNow).on('data', retryNow).unref();
    if (event.type === 'run-end') clearInterval(timer);
  });
}
