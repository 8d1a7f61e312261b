/** A cluster that has lived this long, or finished a task, did not die of how it was started. */
export const HEALTHY_AFTER_MS = 30_000;
/** After this many failed starts in a row with no cluster running, an engine gives up and refuses its tasks. */
export const MAX_FAILED_STARTS = 3;

/** How long to wait before replacing a cluster, after so many early deaths in a row: 0, 0.25, 0.5 … 30 seconds. */
export function restartWait(earlyDeaths: number): number {
  return earlyDeaths <= 1 ? 0 : Math.min(250 * 2 ** (earlyDeaths - 2), 30_000);
}
