import { messageOf } from '../../protocol/failure';
import type { Clock } from '../clock';
import { Cluster } from './cluster';
import type { Launch } from './compute';
import { HEALTHY_AFTER_MS, restartWait } from './restart-policy';
import type { EngineSettings } from './settings';
import { isUp, type Status } from './status';

export interface FleetListener {
  /** A cluster's status or kind has changed. */
  announce(cluster: Cluster, reason?: string): void;
  /** Something has changed that the engine may need to act on. */
  changed(): void;
}

/** An engine's clusters: it starts them, replaces the dead, and brings them in line with the settings. */
export class Fleet {
  /** Those that have a process. */
  clusters: Cluster[] = [];
  /** Starts in a row that never got to running, and why the last one failed. */
  failedStarts = 0;
  lastFailure = '';
  /** No cluster is started before then. */
  restartAt = 0;
  private earlyDeaths = 0;
  private launched = 0;

  constructor(
    private readonly engine: string,
    private readonly launch: Launch,
    private readonly clock: Clock,
    private readonly listener: FleetListener,
  ) {}

  get up(): Cluster[] {
    return this.clusters.filter(({ status }) => isUp(status));
  }

  forgetFailures(): void {
    this.failedStarts = this.earlyDeaths = this.restartAt = 0;
  }

  add(settings: EngineSettings, status: Status, reason?: string): Cluster | undefined {
    let cluster: Cluster;
    try {
      const compute = this.launch(settings.size);
      cluster = new Cluster(
        `${this.engine}-${++this.launched}`,
        status,
        settings.size,
        compute,
        this.clock,
        (changed, change) => {
          if (change) this.listener.announce(changed, change.reason);
          this.listener.changed();
        },
      );
    } catch (error) {
      this.countDeath({ early: true, started: false }, messageOf(error));
      return undefined;
    }
    cluster.elastic = this.up.length >= settings.clusters;
    this.clusters.push(cluster);
    this.watch(cluster);
    this.listener.announce(cluster, reason);
    return cluster;
  }

  /** One step towards the settings' number, size and kinds of clusters. It never ends or resizes a busy one. */
  conform(settings: EngineSettings, newStatus: Status): void {
    while (this.up.length < settings.clusters && this.clock.now() >= this.restartAt)
      if (!this.add(settings, newStatus)) break;

    const { up } = this;
    const excess = up.length - settings.clusters - settings.elasticClusters;
    const dispensable = up
      .filter(({ keepsSession }) => !keepsSession)
      .sort((a, b) => Number(a.isSurplus) - Number(b.isSurplus) || b.activeTasks - a.activeTasks);
    const surplus = excess > 0 ? dispensable.slice(-excess) : [];
    for (const cluster of up) {
      cluster.isSurplus = surplus.includes(cluster);
      // It must go on taking tasks while a transaction is open, since others may be waiting for that to end.
      const isAsConfigured = cluster.hasOpenTransaction || (!cluster.isSurplus && cluster.cus === settings.size);
      if (!isAsConfigured) cluster.apply('reconfigure');
      const isChanging = cluster.status === 'changing configuration' && !cluster.isResizing;
      if (cluster.isSurplus && cluster.activeTasks === 0)
        cluster.apply('suspend', 'The engine has fewer clusters now.');
      else if (isChanging && isAsConfigured) cluster.apply('ready');
      else if (isChanging && cluster.activeTasks === 0) this.resize(cluster, settings.size);
    }

    // The kind is a matter of count: when a resident cluster goes, an elastic one takes its place.
    this.up
      .sort((a, b) => Number(a.elastic) - Number(b.elastic))
      .forEach((cluster, place) => {
        const elastic = place >= settings.clusters;
        if (cluster.elastic === elastic) return;
        cluster.elastic = elastic;
        this.listener.announce(cluster, `It is ${elastic ? 'elastic' : 'resident'} now.`);
      });
  }

  private resize(cluster: Cluster, cus: number): void {
    cluster.isResizing = true;
    cluster.compute.resize(cus).then(
      () => {
        cluster.cus = cus;
        cluster.isResizing = false;
        this.listener.changed();
      },
      (error: unknown) => {
        cluster.apply('suspend', `It could not take its new size, and is replaced: ${messageOf(error)}`);
      },
    );
  }

  private watch(cluster: Cluster): void {
    const { compute } = cluster;
    let startFailure: string | undefined;
    compute.ready.then(
      () => {
        this.failedStarts = 0;
        cluster.apply('ready');
      },
      (error: unknown) => {
        startFailure = messageOf(error);
        compute.stop();
      },
    );
    void compute.ended.then((cause) => {
      this.clusters = this.clusters.filter((other) => other !== cluster);
      const died = isUp(cluster.status);
      const early = !cluster.hasFinishedTask && this.clock.now() - cluster.startedAt < HEALTHY_AFTER_MS;
      if (died) this.countDeath({ early, started: cluster.hasRun }, startFailure ?? cause);
      cluster.apply('stopped', died ? this.lastFailure : undefined);
    });
  }

  private countDeath({ early, started }: { early: boolean; started: boolean }, cause: string): void {
    this.earlyDeaths = early ? this.earlyDeaths + 1 : 0;
    if (!started) this.failedStarts++;
    this.lastFailure = cause;
    this.restartAt = this.clock.now() + restartWait(this.earlyDeaths);
  }
}
