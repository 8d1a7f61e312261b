import * as z from 'zod';
import { Failure } from '../../protocol/failure';
import { parseJson, validate } from '../workspace/json-file';

export const MODES = ['append', 'replace', 'upsert', 'incremental'] as const;
export const LOSSES = ['round', 'cut', 'null'] as const;
export type Mode = (typeof MODES)[number];
export type Loss = (typeof LOSSES)[number];

const SIZE = /^([1-9]\d*)\s*([kKmMgGtT]?)[bB]?$/;
const SIZE_HINT = 'expected a size, such as 134217728 or "128m"';
const COUNT_HINT = 'expected a whole number from 1 up';

const confSchema = z.strictObject({
  'spark.sql.files.maxPartitionBytes': z
    .union([z.int().positive(SIZE_HINT), z.string().regex(SIZE, SIZE_HINT)], SIZE_HINT)
    .optional()
    .describe('The most Parquet that one task loads. 128m by default.'),
  'spark.task.maxFailures': z
    .union([z.int().positive(COUNT_HINT), z.string().regex(/^[1-9]\d*$/, COUNT_HINT)], COUNT_HINT)
    .optional()
    .describe('Attempts in all for a task. 4 by default.'),
});

const columnNames = z.union([z.string().min(1), z.array(z.string().min(1))]);
const loss = z.enum(LOSSES);

export const transferSchema = z.strictObject({
  from: z.string().min(1).describe('A Parquet file, a folder or a glob, relative to this file.'),
  to: z.string().min(1).describe('A connection’s name, a mysql:// URL, "warehouse", or the path of a file or folder.'),
  table: z.string().min(1).optional().describe('The target table. It is created if it is absent.'),
  map: z.string().optional().describe('Which field goes to which column: "a|a1,b|b1". By name if absent.'),
  mode: z.enum(MODES).optional().describe('append by default.'),
  key: columnNames.optional().describe('The primary key of a created table, or the key that an upsert matches on.'),
  partitionBy: columnNames.optional().describe('The columns that split a folder of Parquet into key=value folders.'),
  allow: z
    .record(z.string(), z.union([loss, z.array(loss)]))
    .optional()
    .describe('For each target column, what may happen to a value that does not fit. Each loss is counted.'),
  maxRejected: z
    .int()
    .nonnegative()
    .optional()
    .describe('How many rows that do not fit may be set aside. 0 by default.'),
  verify: z.boolean().optional().describe('Read the target back, and compare it with the source.'),
  evolve: z.boolean().optional().describe('Add and widen the target’s columns as the source needs.'),
  conf: confSchema.optional(),
});

export type TransferSpec = z.output<typeof transferSchema>;

export function parseTransferFile(text: string, name: string): TransferSpec {
  return validate(transferSchema, parseJson(text, name), name);
}

export function maxPartitionBytes({ conf }: TransferSpec): number {
  const [, digits, unit = ''] = SIZE.exec(String(conf?.['spark.sql.files.maxPartitionBytes'] ?? '128m')) ?? [];
  return Number(digits) * 1024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0);
}

export function maxFailures({ conf }: TransferSpec): number {
  return Number(conf?.['spark.task.maxFailures'] ?? 4);
}

/** Column names given as a list, or as text with commas. */
export function listedNames(names: string | string[] | undefined): string[] {
  const list = typeof names === 'string' ? names.split(',').map((name) => name.trim()) : (names ?? []);
  if (new Set(list).size < list.length) throw new Failure(`A column is named twice in "${list.join(',')}".`);
  return list;
}
