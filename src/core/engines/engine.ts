import type { ScaleEvent } from '../../protocol/engine-events';
import type { ClusterEvent } from '../../protocol/events';
import { cancellation, Failure } from '../../protocol/failure';
import { formatDuration } from '../../protocol/wording';
import { Alarm, type Clock } from '../clock';
import { Emitter } from '../emitter';
import { decideScale } from './autoscaler';
import type { Cluster, TaskRequest } from './cluster';
import type { Launch } from './compute';
import { Fleet } from './fleet';
import { PUBLIC_ENGINE } from './public-engine';
import { Queue } from './queue';
import { MAX_FAILED_STARTS } from './restart-policy';
import { Sessions } from './sessions';
import type { EngineSettings } from './settings';
import { runInSlot, type Slot } from './slot';
import { isDown, isUp, nextStatus, type Status, type Trigger } from './status';

const BUDGET_SPENT = 'The budget is spent.';

/**
 * Named compute: one queue of tasks, and the clusters that serve it. Whatever happens, `review` looks at the whole
 * situation and takes the next steps, so no order of events needs code of its own.
 */
export class Engine {
  status: Status = 'suspended';
  /** Why it has its status, where that is not plain. */
  reason: string | undefined;
  readonly queue = new Queue();
  readonly sessions = new Sessions(() => this.clusters, this.queue);
  readonly events = new Emitter<ClusterEvent | ScaleEvent>();
  /** Its status, clusters or load may have changed. */
  readonly changes = new Emitter<void>();
  /** It has been stopped under its runs, which must not wake it with their next task. */
  readonly stops = new Emitter<Error>();
  /** The bytes that each completed task has read. */
  readonly completions = new Emitter<number>();
  private readonly fleet: Fleet;
  private readonly alarm: Alarm;
  private calmSince: number | undefined;
  private idleSince: number | undefined;
  private isBudgetSpent = false;
  private isDisposed = false;
  private reviews = 0;

  constructor(
    readonly name: string,
    public settings: EngineSettings,
    launch: Launch,
    readonly clock: Clock,
  ) {
    const changed = (): void => {
      this.review();
    };
    this.alarm = new Alarm(clock, changed);
    this.fleet = new Fleet(name, launch, clock, {
      changed,
      announce: (cluster, reason) => {
        this.announce(cluster, reason);
      },
    });
  }

  get isPublic(): boolean {
    return this.name === PUBLIC_ENGINE;
  }

  /** Those that have a process. */
  get clusters(): Cluster[] {
    return this.fleet.clusters;
  }

  get queuedTasks(): number {
    return this.queue.size;
  }

  get activeTasks(): number {
    return this.clusters.reduce((sum, { activeTasks }) => sum + activeTasks, 0);
  }

  /** How many bulk tasks to plan for. */
  get bulkSlots(): number {
    const { size, clusters } = this.settings;
    return clusters * Math.min(this.bulkSlotsPerCluster, Math.max(2, size));
  }

  /** The public engine can't grow, so it keeps a slot for queries. */
  private get bulkSlotsPerCluster(): number {
    const { size, maxConcurrency } = this.settings;
    return this.isPublic ? Math.min(maxConcurrency - 1, Math.max(2, size)) : maxConcurrency;
  }

  /** Waits for a slot on a running cluster, and holds it while `work` runs. */
  async schedule<T>(request: TaskRequest, signal: AbortSignal, work: (slot: Slot) => Promise<T>): Promise<T> {
    this.admit();
    const home = request.session === undefined ? undefined : this.sessions.homeOf(request.session);
    const changed = (): void => {
      this.review();
    };
    const { value, bytesRead } = await runInSlot(
      this.queue,
      { ...request, home, queuedAt: this.clock.now() },
      signal,
      changed,
      work,
    );
    this.completions.emit(bytesRead);
    return value;
  }

  start(reason?: string): void {
    if (this.isBudgetSpent) throw this.isolation();
    if (this.isDisposed || isUp(this.status)) return;
    if (this.status === 'suspending')
      void this.changes
        .until(() => isDown(this.status))
        .then(() => {
          if (!this.isBudgetSpent) this.start(reason);
        });
    else this.fire('start', reason);
  }

  /** Stops the running tasks and refuses the queued ones. Transfers can be resumed. */
  async suspend(reason?: string): Promise<void> {
    if (this.settings.billing === 'monthly')
      throw new Failure(`The engine ${this.name} is billed monthly, so it stays up.`);
    this.shutDown(
      'suspend',
      new Failure(`The engine ${this.name} was suspended. ${reason ?? ''}`.trim(), { cancelled: true }),
      reason,
    );
    await this.changes.until(() => this.status !== 'suspending');
  }

  configure(settings: EngineSettings): void {
    const { size, clusters, elasticClusters, maxConcurrency } = this.settings;
    const isSameShape =
      size === settings.size &&
      clusters === settings.clusters &&
      elasticClusters === settings.elasticClusters &&
      maxConcurrency === settings.maxConcurrency;
    this.settings = settings;
    if (isSameShape) this.review();
    else this.fire('reconfigure');
  }

  /** A spent budget isolates the engine, and a topped-up one brings it back. */
  setBudgetSpent(isSpent: boolean): void {
    if (isSpent === this.isBudgetSpent) return;
    this.isBudgetSpent = isSpent;
    if (isSpent) this.shutDown('isolate', new Failure(this.isolation().message, { cancelled: true }), BUDGET_SPENT);
    else this.review();
  }

  /** Drops a session's temporary tables and settings, and tells whether that rolled an open transaction back. */
  endSession(session: string): Promise<boolean> {
    return this.sessions.end(session);
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.shutDown('suspend', cancellation());
    await this.changes.until(() => isDown(this.status));
  }

  private admit(): void {
    if (this.isDisposed) throw new Failure(`The engine ${this.name} has been shut down.`);
    if (this.isBudgetSpent) throw this.isolation();
    if (!this.settings.autoResume && (this.status === 'suspended' || this.status === 'suspending')) {
      throw new Failure(`The engine ${this.name} is suspended, and its autoResume is off. Start it first.`);
    }
  }

  private isolation(): Failure {
    return new Failure(`The engine ${this.name} is isolated. ${BUDGET_SPENT} Top it up, or use the public engine.`);
  }

  private shutDown(trigger: 'suspend' | 'isolate', cause: Error, reason?: string): void {
    this.batch(() => {
      for (const ticket of [...this.queue, ...this.clusters.flatMap(({ tasks }) => [...tasks])]) ticket.abort(cause);
      this.stops.emit(cause);
      this.goDown(trigger, reason);
    });
  }

  private goDown(trigger: 'suspend' | 'isolate', reason?: string): void {
    this.fire(trigger, reason);
    for (const cluster of this.clusters) cluster.apply(trigger, reason);
  }

  private fire(trigger: Trigger, reason?: string): void {
    const status = nextStatus(this.status, trigger);
    if (status !== this.status) {
      if (isDown(this.status)) this.fleet.forgetFailures();
      this.status = status;
      this.reason = trigger === 'stopped' ? (reason ?? this.reason) : reason;
      this.changes.emit();
    }
    this.review();
  }

  private review(): void {
    this.batch(() => undefined);
  }

  /** A step may cause changes that ask for a review; those are taken up after it, not inside it. */
  private batch(change: () => void): void {
    const isOutermost = this.reviews++ === 0;
    change();
    if (!isOutermost) return;
    do {
      this.reviews = 1;
      this.alarm.set(isUp(this.status) ? this.stepWhileUp() : this.stepWhileDown());
    } while (this.reviews > 1);
    this.reviews = 0;
    this.changes.emit();
  }

  /** Each step returns when time alone calls for the next. */
  private stepWhileDown(): number {
    this.calmSince = this.idleSince = undefined;
    if (this.clusters.length === 0 && !isDown(this.status)) this.fire('stopped');
    else if (this.isDisposed) return Infinity;
    else if (this.status === 'isolated' && !this.isBudgetSpent) this.fire('top up');
    else if (this.status === 'suspended' && this.queue.size > 0) this.fire('start', 'A task woke it.');
    return Infinity;
  }

  private stepWhileUp(): number {
    const { fleet, settings, queue, clock } = this;
    if (this.clusters.length === 0 && this.givesUp()) return Infinity;
    fleet.conform(settings, this.status === 'recovering' ? 'recovering' : 'starting');
    const { up } = fleet;
    const has = (status: Status): boolean => up.some((cluster) => cluster.status === status);
    if (this.status !== 'running' && has('running') && !has('changing configuration')) this.fire('ready');
    queue.dispatch(up, settings.maxConcurrency, this.bulkSlotsPerCluster);
    const restartAt = up.length < settings.clusters || fleet.restartAt > clock.now() ? fleet.restartAt : Infinity;
    return Math.min(restartAt, this.scale(), this.suspendIfIdle());
  }

  /** With no cluster left: a broken install must not start processes forever, and the public engine waits for a task. */
  private givesUp(): boolean {
    const { failedStarts, lastFailure } = this.fleet;
    if (failedStarts >= MAX_FAILED_STARTS) {
      const failure = new Failure(`The engine ${this.name} could not start. ${lastFailure}`);
      this.shutDown('suspend', failure, failure.message);
    } else if (this.isPublic && this.status === 'running' && this.queue.size === 0) {
      this.fire('stopped', lastFailure);
    }
    return !isUp(this.status);
  }

  private scale(): number {
    const { fleet, queue, settings } = this;
    const now = this.clock.now();
    const situation = {
      now,
      clusters: fleet.up,
      queued: queue.movable,
      oldestQueuedAt: queue.oldestMovableAt,
      calmSince: this.calmSince,
    };
    const { change, calmSince, reviewAt } = decideScale(settings, situation);
    this.calmSince = calmSince;
    if (!change || (change.direction === 'out' && now < fleet.restartAt)) return reviewAt;
    const { direction, reason } = change;
    const cluster = direction === 'in' ? change.cluster : fleet.add(settings, 'starting', reason);
    if (direction === 'in') cluster?.apply('suspend', reason);
    const time = new Date(now).toISOString();
    if (cluster)
      this.events.emit({
        time,
        type: 'scale',
        engine: this.name,
        direction,
        cluster: cluster.name,
        clusters: fleet.up.length,
        reason,
      });
    this.review();
    return Infinity;
  }

  private suspendIfIdle(): number {
    const { billing, suspendAfterIdleSeconds } = this.settings;
    const now = this.clock.now();
    const isIdle = this.status === 'running' && this.queue.size + this.activeTasks === 0;
    this.idleSince = isIdle ? (this.idleSince ?? now) : undefined;
    if (this.idleSince === undefined || billing === 'monthly' || suspendAfterIdleSeconds === null) return Infinity;
    const due = Math.max(
      this.idleSince + suspendAfterIdleSeconds * 1000,
      ...this.clusters.map(({ heldUntil }) => heldUntil),
    );
    if (now < due) return due;
    this.goDown('suspend', `It was idle for ${formatDuration(now - this.idleSince)}.`);
    return Infinity;
  }

  private announce(cluster: Cluster, reason?: string): void {
    const { name, status, pid, elastic } = cluster;
    if (!isUp(status)) this.sessions.lose(cluster);
    const time = new Date(this.clock.now()).toISOString();
    this.events.emit({ time, type: 'cluster', engine: this.name, cluster: name, status, elastic, pid, reason });
  }
}
