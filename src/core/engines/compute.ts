import type { Remote } from '../../protocol/rpc';
import type { InputOf, OutputOf, ReportOf, WorkerApi, WorkKind } from '../../protocol/worker';

export interface WorkCall<Kind extends WorkKind> {
  kind: Kind;
  input: InputOf<Kind>;
  signal: AbortSignal;
  onReport?: (report: ReportOf<Kind>) => void;
}

/** What runs a cluster's tasks. The queue, the statuses, the autoscaler and the meter know nothing else of it. */
export interface Compute {
  readonly pid: number | undefined;
  /** Rejects if it can't start. */
  readonly ready: Promise<void>;
  /** Says how it ended. Open calls then fail as `clusterLost`. */
  readonly ended: Promise<string>;
  /** Serves the results and sessions that live there. */
  readonly worker: Pick<Remote<WorkerApi>, 'page' | 'exportResult' | 'release' | 'endSession' | 'memoryBytes'>;
  perform<Kind extends WorkKind>(call: WorkCall<Kind>): Promise<{ output: OutputOf<Kind>; bytesRead: number }>;
  /** Called only while it is idle. */
  resize(cus: number): Promise<void>;
  stop(): void;
}

/** Starts a cluster's compute with so many CUs. */
export type Launch = (cus: number) => Compute;
