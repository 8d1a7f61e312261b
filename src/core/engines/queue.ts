import type { Cluster, Ticket } from './cluster';

/** An engine's one queue: first come, first served, but queries before bulk tasks. */
export class Queue implements Iterable<Ticket> {
  private readonly lanes = { queries: new Set<Ticket>(), bulk: new Set<Ticket>(), bound: new Set<Ticket>() };

  get size(): number {
    return this.movable + this.lanes.bound.size;
  }

  /** The tasks that any cluster could take. */
  get movable(): number {
    return this.lanes.queries.size + this.lanes.bulk.size;
  }

  get oldestMovableAt(): number | undefined {
    const [[query], [bulk]] = [this.lanes.queries, this.lanes.bulk];
    return (query ?? bulk) && Math.min(query?.queuedAt ?? Infinity, bulk?.queuedAt ?? Infinity);
  }

  *[Symbol.iterator](): Iterator<Ticket> {
    for (const lane of [this.lanes.bound, this.lanes.queries, this.lanes.bulk]) yield* lane;
  }

  add(ticket: Ticket): void {
    this.laneOf(ticket).add(ticket);
  }

  remove(ticket: Ticket): void {
    this.laneOf(ticket).delete(ticket);
  }

  /** Hands tasks to the least busy running clusters. A cluster runs at most `bulkSlots` bulk tasks. */
  dispatch(clusters: Cluster[], slots: number, bulkSlots: number): void {
    const running = clusters.filter(({ status }) => status === 'running');
    const hasRoom = (cluster: Cluster, { bulk }: Ticket): boolean =>
      cluster.activeTasks < slots && (!bulk || [...cluster.tasks].filter((task) => task.bulk).length < bulkSlots);
    for (const ticket of this.lanes.bound) {
      const { home, session = '' } = ticket;
      // The tasks that fill the slots may be waiting for this very transaction to end.
      if (home?.status === 'running' && (home.sessions.get(session) === 'transaction' || hasRoom(home, ticket)))
        this.grant(ticket, home);
    }
    for (const lane of [this.lanes.queries, this.lanes.bulk]) {
      for (const ticket of lane) {
        const open = running.filter((cluster) => hasRoom(cluster, ticket));
        if (open.length === 0) break;
        const [best] = open
          .filter((cluster) => cluster !== ticket.avoid || running.length === 1)
          .sort((a, b) => a.activeTasks - b.activeTasks);
        if (best) this.grant(ticket, best);
      }
    }
  }

  private grant(ticket: Ticket, cluster: Cluster): void {
    this.remove(ticket);
    cluster.tasks.add(ticket);
    if (ticket.session && !cluster.sessions.has(ticket.session)) cluster.sessions.set(ticket.session, false);
    ticket.grant(cluster);
  }

  private laneOf({ home, bulk }: Ticket): Set<Ticket> {
    return this.lanes[home ? 'bound' : bulk ? 'bulk' : 'queries'];
  }
}
