import { setTimeout } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, for a state that the editor reaches in its own time. */
export async function eventually<Value>(check: () => Value | PromiseLike<Value>, limitMs = 30_000): Promise<Value> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}
