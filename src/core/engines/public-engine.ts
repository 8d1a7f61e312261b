import { availableParallelism } from 'node:os';
import type { EngineSettings } from './settings';

export const PUBLIC_ENGINE = 'public';

/** One cluster with the whole machine, started on first use. */
export const PUBLIC_SETTINGS: EngineSettings = {
  type: 'embedded',
  size: availableParallelism(),
  clusters: 1,
  elasticClusters: 0,
  maxConcurrency: 5,
  queueTimeLimitSeconds: 0,
  billing: 'pay-as-you-go',
  autoResume: true,
  suspendAfterIdleSeconds: null,
};
