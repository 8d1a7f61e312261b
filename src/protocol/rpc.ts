import { createBirpc, type BirpcReturn } from 'birpc';
import { detailsOf, Failure, messageOf, type FailureDetails } from './failure';

export interface Channel {
  post(message: unknown): unknown;
  on(listener: (message: unknown) => void): unknown;
}

export type Remote<Theirs extends object> = BirpcReturn<Theirs, object>;

interface Envelope {
  e?: unknown;
}

/**
 * Typed calls in both directions over a channel of JSON messages: to a worker or to a page.
 * Whatever one side throws reaches the other as a `Failure`. Calls have no time limit; `$close` rejects the open ones.
 */
export function connect<Theirs extends object>(ours: object, channel: Channel): Remote<Theirs> {
  return createBirpc<Theirs, object>(ours, {
    post: (message) => channel.post(message),
    on: (listener) => channel.on(listener),
    timeout: -1,
    serialize: (message: Envelope) =>
      message.e === undefined
        ? message
        : { ...message, e: { message: messageOf(message.e), details: detailsOf(message.e) } },
    deserialize: (message: { e?: { message: string; details: FailureDetails } }) =>
      message.e ? { ...message, e: new Failure(message.e.message, message.e.details) } : message,
  });
}
