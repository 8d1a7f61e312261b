import type { EngineStateEvent, ScaleEvent } from './engine-events';

export const ESTIMATE_NOTICE = 'An estimate of what this work would cost on a serverless cloud. Nobody is charged.';

export interface EngineUsage {
  engine: string;
  /** The completed tasks of the public engine, what they read, and that with each task's minimum applied. */
  tasks: number;
  bytesScanned: number;
  bytesBilled: number;
  cuHours: number;
  cuMonths: number;
  /** In dollars. */
  cost: number;
}

export interface UsageReport {
  engines: EngineUsage[];
  cost: number;
  budget?: number;
}

/** An engine's clusters and tasks from a time on, over all windows and commands. */
export interface LoadPoint {
  time: number;
  clusters: number;
  capacity: number;
  running: number;
  queued: number;
}

export interface EngineHistory {
  load: LoadPoint[];
  /** The engine's cost so far, at each time that it grew. */
  cost: { time: number; dollars: number }[];
  decisions: ScaleEvent[];
  /** The latest state in each window or command that still has the engine up. */
  live: EngineStateEvent[];
}

/** Small amounts keep their first digits: $704.00, $2.40, $0.00015. */
export function formatDollars(dollars: number): string {
  const decimals = dollars > 0 && dollars < 0.1 ? Math.min(8, 1 - Math.floor(Math.log10(dollars))) : 2;
  return `$${dollars.toFixed(decimals)}`;
}

export function isSpent({ cost, budget }: UsageReport): boolean {
  return budget !== undefined && cost >= budget;
}
