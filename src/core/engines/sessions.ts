import { Failure } from '../../protocol/failure';
import type { Cluster } from './cluster';
import type { Queue } from './queue';

/** Where an engine's sessions have their temporary tables, settings and transactions, and which have lost them. */
export class Sessions {
  /** The cluster that had a session's state when it ended, until the session has been told. */
  private readonly lost = new Map<string, string>();

  constructor(
    private readonly clusters: () => Cluster[],
    private readonly queue: Queue,
  ) {}

  /** The only cluster that can run the session's statements, if there is one. */
  homeOf(session: string): Cluster | undefined {
    // Going on without a word would run the rest of a transaction outside it.
    if (this.lost.has(session)) throw this.refusal(session);
    return this.clusters().find(({ sessions }) => sessions.get(session));
  }

  /** Drops a session's state, and tells whether that rolled an open transaction back. */
  async end(session: string): Promise<boolean> {
    const rolledBack = await Promise.all(this.clusters().map((cluster) => cluster.endSession(session)));
    this.lost.delete(session);
    return rolledBack.includes(true);
  }

  /** Says, once, that the session's state has gone with a cluster. */
  takeLoss(session: string): string | undefined {
    const cluster = this.lost.get(session);
    this.lost.delete(session);
    return (
      cluster && `The temporary tables, settings and any open transaction of this script ended with cluster ${cluster}.`
    );
  }

  /** For a cluster that is ending. */
  lose(cluster: Cluster): void {
    for (const [session, state] of cluster.sessions) if (state) this.lost.set(session, cluster.name);
    cluster.sessions.clear();
    for (const ticket of [...this.queue]) if (ticket.home === cluster) ticket.abort(this.refusal(ticket.session ?? ''));
  }

  private refusal(session: string): Failure {
    return new Failure(`${this.takeLoss(session) ?? ''} Run it again.`);
  }
}
