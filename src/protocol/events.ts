import * as z from 'zod';

const time = z.iso.datetime();
const ofRun = { time, run: z.string() };
const ofTask = { ...ofRun, stage: z.string(), task: z.number() };

export const statusSchema = z.enum([
  'starting',
  'running',
  'suspending',
  'suspended',
  'changing configuration',
  'isolating',
  'isolated',
  'recovering',
]);

const clusterEvent = z.object({
  type: z.literal('cluster'),
  time,
  engine: z.string(),
  cluster: z.string(),
  status: statusSchema,
  elastic: z.boolean().optional(),
  pid: z.number().optional(),
  reason: z.string().optional(),
});

const runStartEvent = z.object({
  type: z.literal('run-start'),
  ...ofRun,
  format: z.number(),
  kind: z.enum(['sql', 'transfer']),
  title: z.string(),
  engine: z.string(),
  /** The window or command that owns the run. A log without an end whose owner is gone was interrupted. */
  owner: z.object({ host: z.string(), pid: z.number() }),
  /** What it takes to start the run again. It holds no secret. */
  request: z.unknown().optional(),
});

const stageEvent = z.object({
  type: z.literal('stage'),
  ...ofRun,
  stage: z.string(),
  title: z.string(),
  /** The stages that must finish first. */
  after: z.array(z.string()),
  /** A label for each task; a task's number is its place here. */
  tasks: z.array(z.string()),
  /** The rows that the stage will move, where that is known. */
  rows: z.number().optional(),
});

const taskEvent = z.object({
  type: z.literal('task'),
  ...ofTask,
  attempt: z.number(),
  status: z.enum(['queued', 'running', 'completed', 'failed', 'cancelled']),
  cluster: z.string().optional(),
  error: z.string().optional(),
});

/** Rows and bytes so far in the task's current attempt. They fall back to zero when a write starts over. */
const progressEvent = z.object({ type: z.literal('progress'), ...ofTask, rows: z.number(), bytes: z.number() });

/** The task waits, and tries its write again at `until`. Its next progress event ends the wait. */
const retryEvent = z.object({
  type: z.literal('retry'),
  ...ofTask,
  retry: z.number(),
  of: z.number(),
  until: time,
  error: z.string(),
});

const noteEvent = z.object({ type: z.literal('note'), ...ofRun, message: z.string() });

const runEndEvent = z.object({
  type: z.literal('run-end'),
  ...ofRun,
  status: z.enum(['completed', 'failed', 'cancelled']),
  /** The summary of a completed run, or why it did not complete. */
  message: z.string(),
});

export const eventSchema = z.discriminatedUnion('type', [
  clusterEvent,
  runStartEvent,
  stageEvent,
  taskEvent,
  progressEvent,
  retryEvent,
  noteEvent,
  runEndEvent,
]);

export type LogEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends LogEvent['type']> = Extract<LogEvent, { type: Type }>;
export type ClusterEvent = EventOf<'cluster'>;
export type ClusterStatus = ClusterEvent['status'];
export type TaskStatus = EventOf<'task'>['status'];
export type RunOutcome = EventOf<'run-end'>['status'];
