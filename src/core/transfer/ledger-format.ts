import * as z from 'zod';
import { Failure } from '../../protocol/failure';
import { parseJson, validate } from '../workspace/json-file';

/** The version of what the transfer ledger holds, stated in each load's record. */
export const LEDGER_FORMAT = 1;

const loadSchema = z.object({
  format: z.literal(LEDGER_FORMAT),
  /** Shared by a run and the runs that resume it. */
  series: z.string(),
  /** The series loads its files from the start, whatever was loaded before. */
  again: z.boolean(),
  location: z.string(),
  mapping: z.string(),
  /** For a replace: a digest of the definition that the staging table was copied from. */
  definition: z.string().optional(),
});

const rangeSchema = z.object({
  path: z.string(),
  fingerprint: z.string(),
  modified: z.number(),
  start: z.number(),
  end: z.number(),
});
const commitSchema = z.object({ ranges: z.array(rangeSchema), rejected: z.number() });

export type LoadRecord = z.infer<typeof loadSchema>;
export type LoadedRange = z.infer<typeof rangeSchema>;
/** The rows of one partition, committed in the same transaction as this record. */
export type CommitRecord = z.infer<typeof commitSchema>;

/** One run's entry in a table's ledger. */
export interface Load extends LoadRecord {
  finished: boolean;
  commits: CommitRecord[];
}

export function rangesOf({ commits }: Load): LoadedRange[] {
  return commits.flatMap(({ ranges }) => ranges);
}

const WHERE = 'The transfer ledger';

export function parseLoad(text: string): LoadRecord {
  const value = parseJson(text, WHERE);
  if (Number((value as { format?: unknown }).format) > LEDGER_FORMAT) {
    throw new Failure('This table was loaded by a later version of Lakedeck. Update Lakedeck to load it from here.');
  }
  return validate(loadSchema, value, WHERE);
}

export function parseCommit(text: string): CommitRecord {
  return validate(commitSchema, parseJson(text, WHERE), WHERE);
}
