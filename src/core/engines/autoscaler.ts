import { countOf, formatDuration } from '../../protocol/wording';
import type { EngineSettings } from './settings';
import type { Status } from './status';

const LOW_LOAD = 0.2;
/** The load must stay low for the queue time limit, within these bounds, before a cluster goes. */
const CALM_MS = { least: 1000, most: 60_000 };

export interface ScaledCluster {
  status: Status;
  elastic: boolean;
  activeTasks: number;
  /** Until then it keeps something for a user: a session's state, or rows on screen. */
  heldUntil: number;
}

export interface Situation<Cluster extends ScaledCluster> {
  now: number;
  /** Those that are up. */
  clusters: Cluster[];
  /** The waiting tasks that a new cluster could take. */
  queued: number;
  oldestQueuedAt: number | undefined;
  /** From the last decision. */
  calmSince: number | undefined;
}

export interface Decision<Cluster> {
  change?: { direction: 'out'; reason: string } | { direction: 'in'; reason: string; cluster: Cluster };
  /** Since when the load has been low and the queue empty. */
  calmSince?: number;
  /** When time alone could change the decision. */
  reviewAt: number;
}

type Limits = Pick<EngineSettings, 'clusters' | 'elasticClusters' | 'maxConcurrency' | 'queueTimeLimitSeconds'>;

export function decideScale<Cluster extends ScaledCluster>(
  limits: Limits,
  situation: Situation<Cluster>,
): Decision<Cluster> {
  if (limits.elasticClusters === 0) return { reviewAt: Infinity };
  const { clusters, queued } = situation;
  const running = clusters.filter(({ status }) => status === 'running');
  const capacity = running.length * limits.maxConcurrency;
  const active = running.reduce((sum, { activeTasks }) => sum + activeTasks, 0);
  return queued > 0
    ? decideOut(limits, situation, Math.max(0, capacity - active))
    : decideIn(limits, situation, active / capacity);
}

function decideOut(
  limits: Limits,
  { now, clusters, queued, oldestQueuedAt = now }: Situation<ScaledCluster>,
  free: number,
): Decision<never> {
  const isStarting = clusters.some(({ status }) => status === 'starting' || status === 'recovering');
  if (queued <= free || isStarting || clusters.length >= limits.clusters + limits.elasticClusters)
    return { reviewAt: Infinity };
  const limit = limits.queueTimeLimitSeconds * 1000;
  if (now - oldestQueuedAt < limit) return { reviewAt: Math.ceil(oldestQueuedAt + limit) };
  const reason = `${countOf(queued, 'task')} queued with ${countOf(free, 'free slot')}, and the oldest has waited ${formatDuration(now - oldestQueuedAt)}, past the limit of ${formatDuration(limit)}.`;
  return { change: { direction: 'out', reason }, reviewAt: Infinity };
}

function decideIn<Cluster extends ScaledCluster>(
  limits: Limits,
  situation: Situation<Cluster>,
  load: number,
): Decision<Cluster> {
  const { now, clusters, calmSince = now } = situation;
  if (!(load < LOW_LOAD) || clusters.length <= limits.clusters) return { reviewAt: Infinity };
  const calmEnough =
    calmSince + Math.min(Math.max(Math.ceil(limits.queueTimeLimitSeconds * 1000), CALM_MS.least), CALM_MS.most);
  if (now < calmEnough) return { calmSince, reviewAt: calmEnough };
  const idle = clusters.filter(({ status, activeTasks }) => status === 'running' && activeTasks === 0);
  const free = idle.filter(({ heldUntil }) => heldUntil <= now);
  const cluster = free.findLast(({ elastic }) => elastic) ?? free.at(-1);
  if (!cluster) return { calmSince, reviewAt: Math.min(...idle.map(({ heldUntil }) => heldUntil)) };
  const reason = `The load is ${Math.floor(load * 100)}% and has been below ${LOW_LOAD * 100}% for ${formatDuration(now - calmSince)}, with ${clusters.length} clusters where ${limits.clusters} ${limits.clusters === 1 ? 'is' : 'are'} resident.`;
  return { change: { direction: 'in', reason, cluster }, calmSince, reviewAt: Infinity };
}
