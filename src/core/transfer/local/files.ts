import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { Failure } from '../../../protocol/failure';
import type { SourceColumn } from '../../../protocol/source';
import type { Attempt } from '../../runs/stage';
import { formatByName, literalPath, readablePath } from '../../sources/locations';
import { countRows, groupedByLayout, scanSql, wholeFiles } from '../../sources/parquet-scan';
import { exportFields, exportSql } from '../../sql/export-sql';
import { quoteName, quoteText } from '../../sql/quote';
import { describeFields, describeSource, loadedSummary, moveStep, step, type Transfer } from '../context';
import { fieldsNamed } from '../mapping';
import { presenceSql, readPresence, verdict } from '../presence';
import { listedNames } from '../spec';
import type { FileFormat } from '../target';
import { besidePath, publish, recover } from './drafts';

interface FileTarget {
  path: string;
  format: FileFormat;
}

/** What a folder of Parquet may hold besides: markers and checksums. */
const MARKER = /^(_SUCCESS|_(common_)?metadata|_(started|committed)_\d+|\..*\.crc|\.DS_Store)$/;

/** Writes beside the target under a hidden name and then renames, so the target appears whole or not at all. */
export async function transferToFiles(transfer: Transfer, target: FileTarget): Promise<string> {
  const { source, fields, spec, dryRun } = transfer;
  const { path, format } = target;
  const partitionBy = fieldsNamed(fields, listedNames(spec.partitionBy), 'partitionBy').map((field) => field.target);
  if (partitionBy.length > 0 && format !== 'folder') throw new Failure('partitionBy needs a folder as the target.');
  if (!dryRun) await recover(path);
  await checkTarget(transfer, target);
  transfer.preview({
    target: { columns: [] },
    fields: fields.map((field) => ({
      source: field.source.name,
      target: field.target,
      targetType: field.source.type,
      change: 'create',
      misfits: [],
      losses: [],
    })),
  });
  const rows = countRows(wholeFiles(source));
  if (dryRun)
    return [describeSource(transfer, rows), `Target: ${path}`, ...describeFields(fields, () => undefined)].join('\n');

  // Parquet has no 128-bit integer, and DuckDB would write a DOUBLE.
  const columns = fields.map((field) => ({
    name: field.target,
    type: field.source.type.replace(/^U?HUGEINT$/, 'DECIMAL(38,0)'),
  }));
  const relation = `(SELECT ${fields.map(({ sql }, place) => `${sql}::${columns[place]?.type ?? ''} AS c${place}`).join(', ')} FROM ${scanSql(source, groupedByLayout(source))})`;
  const draft = besidePath(path, 'new');
  try {
    await moveStep(transfer, rows, async (attempt) => {
      await rm(draft, { recursive: true, force: true });
      await mkdir(format === 'folder' ? draft : dirname(draft), { recursive: true });
      await attempt.perform('query', { sql: writeSql(relation, columns, format, draft, rows > 0 ? partitionBy : []) });
    });
    const verified = spec.verify
      ? [
          await step(transfer, 'verify', 'Verifying', (attempt) =>
            verify(attempt, relation, columns, target, draft, rows > 0 ? partitionBy : []),
          ),
        ]
      : [];
    await checkTarget(transfer, target);
    await publish(draft, path);
    return [loadedSummary(transfer, rows, path), ...verified].join('\n');
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function checkTarget({ mode, source }: Transfer, { path, format }: FileTarget): Promise<void> {
  if (mode === 'upsert' || mode === 'incremental')
    throw new Failure(`A file or folder is written whole, so ${mode} needs a table as the target.`);
  if (path.startsWith(source.location + sep))
    throw new Failure(`${path} is inside the source, which would then hold each row twice.`);
  if (!existsSync(path)) return;
  const isFolder = statSync(path).isDirectory();
  if (isFolder !== (format === 'folder')) throw new Failure(`${path} is a ${isFolder ? 'folder' : 'file'} already.`);
  const entries = isFolder ? await readdir(path, { recursive: true, withFileTypes: true }) : undefined;
  if (entries?.length === 0) return;
  if (mode !== 'replace') throw new Failure(`${path} exists. Use --mode replace to replace it.`);
  const other = entries?.find(
    (entry) => !entry.isDirectory() && formatByName(entry.name) !== 'parquet' && !MARKER.test(entry.name),
  );
  if (other) throw new Failure(`${path} holds more than Parquet, such as ${other.name}, so it is not replaced.`);
  if (source.location.startsWith(path + sep))
    throw new Failure(`The source is inside ${path}, which a replace would delete.`);
}

function writeSql(
  relation: string,
  columns: SourceColumn[],
  format: FileFormat,
  path: string,
  partitionBy: string[],
): string {
  if (format === 'csv' || format === 'jsonl') return exportSql(relation, columns, format, path);
  const select = `SELECT ${columns.map(({ name }, place) => `c${place} AS ${quoteName(name)}`).join(', ')} FROM ${relation}`;
  if (partitionBy.length > 0)
    return `COPY (${select}) TO ${quoteText(path)} (FORMAT parquet, PARTITION_BY (${partitionBy.map(quoteName).join(', ')}))`;
  return `COPY (${select}) TO ${quoteText(format === 'folder' ? join(path, 'data_0.parquet') : path)} (FORMAT parquet)`;
}

async function verify(
  attempt: Attempt,
  relation: string,
  columns: SourceColumn[],
  { path, format }: FileTarget,
  draft: string,
  partitionBy: string[],
): Promise<string> {
  const isText = format === 'csv' || format === 'jsonl';
  const written = isText ? exportFields(columns, format) : columns.map((_, place) => `c${place}`);
  const file = quoteText(literalPath(draft));
  const partitionTypes = columns
    .filter(({ name }) => partitionBy.includes(name))
    .map(({ name, type }) => `${quoteText(name)}: ${quoteText(type)}`);
  const hive = partitionTypes.length > 0 ? `hive_types = {${partitionTypes.join(', ')}}` : 'hive_partitioning = false';
  const readers: Record<FileFormat, string> = {
    csv: `read_csv(${file}, auto_detect = false, header = true, allow_quoted_nulls = false, hive_partitioning = false, max_line_size = 268435456,
      columns = {${columns.map(({ name }) => `${quoteText(name)}: 'VARCHAR'`).join(', ')}})`,
    jsonl: `read_ndjson_objects(${file}, hive_partitioning = false, maximum_object_size = 268435456)`,
    parquet: `read_parquet(${file}, ${hive})`,
    folder: `read_parquet(${quoteText(readablePath(join(draft, '**', '*.parquet')))}, ${hive})`,
  };
  const read = format === 'jsonl' ? ['json'] : columns.map(({ name }) => quoteName(name));
  const digests = (values: string[], from: string): string =>
    `SELECT hash(${values.map((value) => `(${value})::VARCHAR`).join(', ')}) AS digest FROM ${from}`;
  const answer = await attempt.perform('query', {
    sql: presenceSql(digests(written, relation), digests(read, readers[format])),
  });
  return verdict(readPresence(answer), path);
}
