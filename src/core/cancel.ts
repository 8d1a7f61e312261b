import { setTimeout } from 'node:timers/promises';
import { cancellation } from '../protocol/failure';

export function throwIfCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw cancellation();
}

/** Runs `work`, and calls `stop` if the signal fires meanwhile. Whatever `work` then throws counts as the cancel. */
export async function cancellable<T>(signal: AbortSignal, stop: () => void, work: () => Promise<T>): Promise<T> {
  throwIfCancelled(signal);
  signal.addEventListener('abort', stop);
  try {
    return await work();
  } catch (error) {
    throwIfCancelled(signal);
    throw error;
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => {
    throw cancellation();
  });
}
