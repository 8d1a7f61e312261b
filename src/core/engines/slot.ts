import { cancellation } from '../../protocol/failure';
import type { InputOf, OutputOf, ReportOf, WorkKind } from '../../protocol/worker';
import { throwIfCancelled } from '../cancel';
import type { Cluster, Ticket } from './cluster';
import type { Queue } from './queue';

/** A task's place on a cluster. */
export interface Slot {
  cluster: Cluster;
  /** Fires on a cancel, and when the engine is suspended or isolated. */
  signal: AbortSignal;
  perform: <Kind extends WorkKind>(
    kind: Kind,
    input: InputOf<Kind>,
    onReport?: (report: ReportOf<Kind>) => void,
  ) => Promise<OutputOf<Kind>>;
}

/** Takes one task through the queue and its work. `changed` is called as it arrives and as it leaves. */
export async function runInSlot<T>(
  queue: Queue,
  request: Omit<Ticket, 'grant' | 'abort'>,
  cancel: AbortSignal,
  changed: () => void,
  work: (slot: Slot) => Promise<T>,
): Promise<{ value: T; bytesRead: number }> {
  throwIfCancelled(cancel);
  const stopping = new AbortController();
  const { signal } = stopping;
  let cluster: Cluster | undefined;
  let wake = (): void => undefined;
  const ticket: Ticket = {
    ...request,
    grant(granted): void {
      cluster = granted;
      wake();
    },
    abort(cause): void {
      queue.remove(ticket);
      stopping.abort(cause);
      wake();
    },
  };
  const onCancel = (): void => {
    ticket.abort(cancellation());
  };
  cancel.addEventListener('abort', onCancel);
  try {
    await new Promise<void>((resolve) => {
      wake = resolve;
      queue.add(ticket);
      changed();
    });
    signal.throwIfAborted();
    const granted = cluster as Cluster;
    let bytesRead = 0;
    const value = await work({
      cluster: granted,
      signal,
      async perform(kind, input, onReport) {
        const done = await granted.compute.perform({ kind, input, signal, onReport });
        bytesRead += done.bytesRead;
        return done.output;
      },
    });
    granted.hasFinishedTask = true;
    return { value, bytesRead };
  } catch (error) {
    // A cancel keeps the work's own words, which may say what was left undone.
    if (!cancel.aborted) signal.throwIfAborted();
    throw error;
  } finally {
    cancel.removeEventListener('abort', onCancel);
    cluster?.tasks.delete(ticket);
    changed();
  }
}
