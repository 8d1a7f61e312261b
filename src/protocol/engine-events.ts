import * as z from 'zod';
import { statusSchema } from './events';

const ofEngine = { time: z.iso.datetime(), engine: z.string() };

/** An engine's status and load, when either has changed. */
const stateEvent = z.object({
  type: z.literal('engine'),
  ...ofEngine,
  /** Each window and command has its own clusters of an engine. */
  owner: z.object({ host: z.string(), pid: z.number() }),
  status: statusSchema,
  reason: z.string().optional(),
  clusters: z.number(),
  /** The tasks that the running clusters could run at once. */
  capacity: z.number(),
  running: z.number(),
  queued: z.number(),
});

const scaleEvent = z.object({
  type: z.literal('scale'),
  ...ofEngine,
  direction: z.enum(['out', 'in']),
  cluster: z.string(),
  /** The number after the change. */
  clusters: z.number(),
  reason: z.string(),
});

/** What an engine has used since its last such event. It holds amounts and no prices, so the rate card can change. */
const usageEvent = z.object({
  type: z.literal('usage'),
  ...ofEngine,
  /** For each completed task of the public engine. */
  bytesScanned: z.array(z.number()).optional(),
  /** Of the clusters that are paid by the hour. */
  cuSeconds: z.number().optional(),
  /** Of the resident clusters of a monthly engine. */
  monthlyCus: z.number().optional(),
});

export const engineEventSchema = z.discriminatedUnion('type', [stateEvent, scaleEvent, usageEvent]);

export type EngineEvent = z.infer<typeof engineEventSchema>;
export type EngineStateEvent = z.infer<typeof stateEvent>;
export type ScaleEvent = z.infer<typeof scaleEvent>;
export type UsageEvent = z.infer<typeof usageEvent>;
