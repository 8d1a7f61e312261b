import { Cron } from 'croner';
import * as z from 'zod';

export const MAX_CLUSTERS = 64;

function isValidCron(pattern: string, timezone?: string): boolean {
  try {
    return new Cron(pattern, { timezone }).nextRun() !== null;
  } catch {
    return false;
  }
}

const cron = z
  .string()
  .refine((pattern) => isValidCron(pattern), 'expected a cron pattern, such as "0 19 * * MON-FRI"');

const scheduleSchema = z.strictObject({
  suspend: cron.describe('When to suspend, as a cron pattern: "0 19 * * MON-FRI".'),
  start: cron.optional().describe('When to start, as a cron pattern: "0 8 * * MON-FRI".'),
  timeZone: z
    .string()
    .refine((zone) => isValidCron('* * * * *', zone), 'expected a time zone, such as "Europe/Berlin"')
    .optional()
    .describe('This machine’s by default.'),
});

export const engineSchema = z
  .strictObject({
    type: z.enum(['embedded']).default('embedded').describe('embedded: DuckDB in child processes.'),
    size: z
      .int()
      .min(1)
      .max(256)
      .default(2)
      .describe('CUs for each cluster. A CU is 1 core and up to 4 GB; larger work spills to disk.'),
    clusters: z.int().min(1).max(MAX_CLUSTERS).default(1).describe('Resident clusters.'),
    elasticClusters: z
      .int()
      .min(0)
      .max(MAX_CLUSTERS)
      .default(0)
      .describe('How many more may be added while tasks queue.'),
    maxConcurrency: z.int().min(1).max(64).default(5).describe('Tasks that a cluster runs at once.'),
    queueTimeLimitSeconds: z
      .number()
      .min(0)
      .default(2)
      .describe('How long a task may queue before a cluster is added.'),
    billing: z
      .enum(['pay-as-you-go', 'monthly'])
      .default('pay-as-you-go')
      .describe('How usage is estimated. A monthly engine is never suspended.'),
    autoResume: z
      .boolean()
      .default(true)
      .describe('A task wakes the engine when it is suspended. Otherwise the task is refused.'),
    suspendAfterIdleSeconds: z
      .number()
      .positive()
      .nullable()
      .default(600)
      .describe('Suspend a pay-as-you-go engine that has been idle this long; null for never.'),
    schedule: scheduleSchema.optional().describe('Suspend and start a pay-as-you-go engine at set times of the week.'),
  })
  .refine(({ billing, schedule }) => billing !== 'monthly' || !schedule, {
    path: ['schedule'],
    error: 'a monthly engine stays up, so it takes no schedule',
  });

export type EngineSettings = z.output<typeof engineSchema>;
export type Schedule = z.output<typeof scheduleSchema>;
