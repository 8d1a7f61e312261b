import { availableParallelism } from 'node:os';
import type { ClusterEvent } from '../../protocol/events';
import { cancellation, Failure } from '../../protocol/failure';
import { cancellable } from '../cancel';
import { Emitter } from '../emitter';
import { Cluster, type ClusterSetting } from './cluster';

const MAX_CONCURRENCY = 5;

interface Ticket {
  bulk: boolean;
  grant(cluster: Cluster): void;
  refuse(error: unknown): void;
}

export interface TaskOptions {
  signal: AbortSignal;
  /** One of many long tasks. These never take the last slot, so a query need not wait for a transfer. */
  bulk?: boolean;
}

/** Named compute: the one queue of tasks, and the cluster that serves it, started when a task needs it. */
export class Engine {
  /** How many bulk tasks run at once. */
  readonly bulkSlots = Math.min(MAX_CONCURRENCY - 1, Math.max(2, availableParallelism()));
  private readonly events = new Emitter<ClusterEvent>();
  readonly onEvent = this.events.on;
  private readonly queue = new Set<Ticket>();
  private cluster: Cluster | undefined;
  private clustersStarted = 0;
  private activeBulkTasks = 0;
  private disposed = false;

  constructor(
    readonly name: string,
    private readonly setting: ClusterSetting,
  ) {}

  /** A cluster that has ended stays listed until the next one starts. */
  get clusters(): Cluster[] {
    return this.cluster ? [this.cluster] : [];
  }

  get queuedTasks(): number {
    return this.queue.size;
  }

  /** Waits for a slot on a running cluster, and holds it while `work` runs. */
  async schedule<T>({ signal, bulk = false }: TaskOptions, work: (cluster: Cluster) => Promise<T>): Promise<T> {
    const cluster = await this.takeSlot(signal, bulk);
    try {
      return await work(cluster);
    } finally {
      cluster.activeTasks--;
      if (bulk) this.activeBulkTasks--;
      this.dispatch();
    }
  }

  /** Drops a session's temporary tables and settings, and tells whether that rolled an open transaction back. */
  async endSession(session: string): Promise<boolean> {
    if (this.cluster?.status !== 'running') return false;
    return this.cluster.worker.endSession(session).catch(() => false); // It has ended with its cluster.
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.refuseQueued(cancellation());
    await this.cluster?.stop();
  }

  private takeSlot(signal: AbortSignal, bulk: boolean): Promise<Cluster> {
    if (this.disposed) throw new Failure(`The engine ${this.name} has been shut down.`);
    let ticket: Ticket;
    const leaveQueue = (): void => {
      this.queue.delete(ticket);
      ticket.refuse(cancellation());
    };
    return cancellable(signal, leaveQueue, () => {
      return new Promise((grant, refuse) => {
        this.queue.add((ticket = { bulk, grant, refuse }));
        this.dispatch();
      });
    });
  }

  private dispatch(): void {
    if (this.queue.size === 0) return;
    const { cluster } = this;
    if (!cluster || cluster.status === 'suspended') {
      this.startCluster();
      return;
    }
    for (const ticket of this.queue) {
      if (cluster.status !== 'running' || cluster.activeTasks >= MAX_CONCURRENCY) return;
      if (ticket.bulk && this.activeBulkTasks >= this.bulkSlots) continue;
      this.queue.delete(ticket);
      cluster.activeTasks++;
      if (ticket.bulk) this.activeBulkTasks++;
      ticket.grant(cluster);
    }
  }

  private startCluster(): void {
    let wasRunning = false;
    const onStatus = (cluster: Cluster, reason?: string): void => {
      this.announce(cluster, reason);
      wasRunning ||= cluster.status === 'running';
      // One that never ran is not replaced for the same tasks, or a broken install would start processes forever.
      if (wasRunning) this.dispatch();
    };
    try {
      this.cluster = new Cluster(`${this.name}-${++this.clustersStarted}`, this.setting, onStatus);
      this.cluster.started.catch((error: unknown) => {
        this.refuseQueued(error);
      });
      this.announce(this.cluster);
    } catch (error) {
      this.refuseQueued(error);
    }
  }

  private announce({ name, status, pid }: Cluster, reason?: string): void {
    const time = new Date().toISOString();
    this.events.emit({ time, type: 'cluster', engine: this.name, cluster: name, status, pid, reason });
  }

  private refuseQueued(error: unknown): void {
    for (const ticket of this.queue) ticket.refuse(error);
    this.queue.clear();
  }
}
