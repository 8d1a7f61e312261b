import type { SessionState } from '../../protocol/worker';
import type { Clock } from '../clock';
import type { Compute } from './compute';
import { isDown, isUp, nextStatus, type Status, type Trigger } from './status';

/** Rows on screen keep their cluster up for this long after they were last read. */
const RESULT_HOLD_MS = 5 * 60_000;

/** What a task asks of the queue. */
export interface TaskRequest {
  run: string;
  label: string;
  /** One of many long tasks, which a query may pass. */
  bulk?: boolean;
  /** Its statements run where the session's state is. */
  session?: string;
  /** Where its last attempt failed. */
  avoid?: Cluster;
}

/** A task from its arrival to its end. */
export interface Ticket extends TaskRequest {
  queuedAt: number;
  /** The only cluster that can run it. */
  home?: Cluster;
  grant(cluster: Cluster): void;
  /** Refuses it if it waits, and stops it if it runs. */
  abort(cause: Error): void;
}

/** One running unit of an engine: its status, its tasks, and what it keeps for users. */
export class Cluster {
  elastic = false;
  readonly tasks = new Set<Ticket>();
  /** The sessions that have run here, and what of each no other cluster knows. */
  readonly sessions = new Map<string, SessionState>();
  readonly startedAt: number;
  hasRun = false;
  hasFinishedTask = false;
  /** It is one too many, and goes when it is idle. */
  isSurplus = false;
  isResizing = false;
  private readonly results = new Set<string>();
  private resultsReadAt = 0;

  constructor(
    readonly name: string,
    public status: Status,
    public cus: number,
    readonly compute: Compute,
    private readonly clock: Clock,
    /** Called with a reason for a change of status, and without one when only the holds have changed. */
    private readonly onChange: (cluster: Cluster, change?: { reason?: string }) => void,
  ) {
    this.startedAt = clock.now();
  }

  get pid(): number | undefined {
    return this.compute.pid;
  }

  get activeTasks(): number {
    return this.tasks.size;
  }

  get keepsSession(): boolean {
    for (const hasState of this.sessions.values()) if (hasState) return true;
    return false;
  }

  get hasOpenTransaction(): boolean {
    return [...this.sessions.values()].includes('transaction');
  }

  /** Until then, neither scale-in nor idleness ends it. */
  get heldUntil(): number {
    if (this.keepsSession) return Infinity;
    return this.results.size > 0 ? this.resultsReadAt + RESULT_HOLD_MS : 0;
  }

  /** The process's resident memory; none once it has ended. */
  async memoryBytes(): Promise<number | undefined> {
    return isDown(this.status) ? undefined : this.compute.worker.memoryBytes().catch(() => undefined);
  }

  apply(trigger: Trigger, reason?: string): void {
    const status = nextStatus(this.status, trigger);
    if (status === this.status) return;
    this.status = status;
    this.hasRun ||= status === 'running';
    if (!isUp(status) && !isDown(status)) this.compute.stop();
    this.onChange(this, { reason });
  }

  useResult(id: string): void {
    this.results.add(id);
    this.touchResults();
  }

  touchResults(): void {
    this.resultsReadAt = this.clock.now();
  }

  async releaseResult(id: string): Promise<void> {
    this.results.delete(id);
    this.onChange(this);
    await this.compute.worker.release(id).catch(() => undefined); // They have gone with their cluster.
  }

  /** Tells whether that rolled an open transaction back. */
  async endSession(session: string): Promise<boolean> {
    if (!this.sessions.has(session)) return false;
    const wasRolledBack = await this.compute.worker.endSession(session).catch(() => false); // It has ended with its cluster.
    this.sessions.delete(session);
    this.onChange(this);
    return wasRolledBack;
  }
}
