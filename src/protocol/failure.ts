export interface FailureDetails {
  /** Trying again may succeed: a lost connection, a deadlock, a server that restarts. */
  transient?: boolean;
  /** The cluster ended under the task, which another cluster could finish. */
  clusterLost?: boolean;
  /** The user's own cancel, which is nobody's fault. */
  cancelled?: boolean;
  /** The server refused the login, so another password may help. */
  badLogin?: boolean;
  /** Where in the SQL text the cause lies, in UTF-16 units. */
  span?: { start: number; end: number };
}

/** An error with a message meant for the user, and details that survive the trip between processes. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

export function cancellation(): Failure {
  return new Failure('Cancelled.', { cancelled: true });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function detailsOf(error: unknown): FailureDetails {
  return error instanceof Failure ? error.details : {};
}

/** Whether another attempt at the task could succeed. */
export function mayRecover(error: unknown): boolean {
  const { transient, clusterLost } = detailsOf(error);
  return transient === true || clusterLost === true;
}
