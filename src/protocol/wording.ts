import type { RunState } from './run-state';

export function formatCount(count: number): string {
  // Intl's first use costs tens of milliseconds, which every command would pay.
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 row", "2,000 rows". */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power] ?? ''}`;
}

/** One line for a progress bar: rows, rate and time left, or the countdown to a retry. */
export function describeProgress(run: RunState, now: number): string {
  const [wait] = run.waiting.values();
  if (wait) {
    const seconds = Math.max(0, Math.ceil((Date.parse(wait.until) - now) / 1000));
    return `Retry ${wait.retry} of ${wait.of} in ${formatCount(seconds)} s: ${wait.error}`;
  }
  const progress = run.progress(now);
  if (!progress) return 'Starting';
  const { stage, rowsPerSecond, secondsLeft } = progress;
  if (!stage.expectedRows) return stage.title;
  const parts = [`${stage.title}: ${formatCount(stage.rows)} of ${countOf(stage.expectedRows, 'row')}`];
  if (secondsLeft !== undefined) {
    const left = secondsLeft < 59 ? `${Math.ceil(secondsLeft)} s` : formatDuration(secondsLeft * 1000);
    parts.push(`${formatCount(rowsPerSecond)} rows/s`, `${left} left`);
  }
  return parts.join(', ');
}
