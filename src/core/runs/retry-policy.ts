export const WRITE_RETRIES = 12;

/** The milliseconds to wait before a retry, counted from 1: 1, 2, 4 … 2,048 seconds. None when they have run out. */
export function retryWait(retry: number): number | undefined {
  return retry <= WRITE_RETRIES ? 1000 * 2 ** (retry - 1) : undefined;
}
