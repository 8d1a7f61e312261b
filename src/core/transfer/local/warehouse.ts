import { Failure, messageOf } from '../../../protocol/failure';
import type { Piece } from '../../../protocol/source';
import type { TextRow } from '../../../protocol/worker';
import type { Attempt } from '../../runs/stage';
import { countRows, groupedByLayout, scanSql, wholeFiles } from '../../sources/parquet-scan';
import type { Query } from '../../sources/query';
import { quoteName } from '../../sql/quote';
import { WRITE_CONFLICT } from '../../sql/write-conflict';
import {
  alreadyLoaded,
  describeFields,
  describeSource,
  loadedSummary,
  moveStep,
  step,
  type Transfer,
} from '../context';
import { commitRecord } from '../coverage';
import { LEDGER_FORMAT } from '../ledger-format';
import { mappingSignature } from '../mapping';
import { findOutstanding, type Matching } from '../outstanding';
import { countByValues } from '../own-fields';
import { presenceSql, readPresence, verdict, type Presence } from '../presence';
import { OVERTAKEN, readWarehouseLedger } from './warehouse-ledger';
import { WarehouseTable } from './warehouse-table';

const MAX_CONFLICTS = 3;

/** Loads a table of the workspace's warehouse, with its ledger entry, in one transaction. */
export async function transferToWarehouse(transfer: Transfer, name: string): Promise<string> {
  for (let conflicts = 0; ;) {
    try {
      return await planAndLoad(transfer, name);
    } catch (error) {
      // What is outstanding may have changed, so it is decided anew.
      const isConflict = WRITE_CONFLICT.test(messageOf(error)) && ++conflicts <= MAX_CONFLICTS;
      if (!isConflict && !messageOf(error).includes(OVERTAKEN)) throw error;
    }
  }
}

async function planAndLoad(transfer: Transfer, name: string): Promise<string> {
  const { run, source, fields, mode, again, spec } = transfer;
  const inWarehouse = (attempt: Attempt, access: 'read' | 'write', statements: string[]): Promise<TextRow[]> =>
    attempt.perform('warehouse', { access, statements }, (reason) => {
      run.note(`Waiting for ${reason}.`);
    });
  const reader =
    (attempt: Attempt): Query =>
    (sql) =>
      inWarehouse(attempt, 'read', [sql]);
  const mapping = mappingSignature(source.columns, fields);

  const { table, ledger, outstanding } = await step(
    transfer,
    'target',
    'Comparing with the target',
    async (attempt) => {
      const query = reader(attempt);
      const ledger = await readWarehouseLedger(query, name);
      const table = await WarehouseTable.read(query, transfer, name);
      if (mode === 'upsert' && table.key.length === 0)
        throw new Failure(`An upsert needs a primary key that the source fills. For a new table, name it with --key.`);
      const count = async (pieces: Piece[], compared: WarehouseTable['fields']): Promise<number> =>
        (await findPresent(query, transfer, table, pieces, compared)).present;
      const stored = table.fields.filter(({ change }) => !change);
      const countPresent = (pieces: Piece[], matching: Matching): Promise<number> =>
        matching === 'key' && table.key.length > 0
          ? count(pieces, table.key)
          : countByValues(transfer, pieces, stored, count);
      const loads = table.isEmpty ? [] : ledger.loads;
      const outstanding = await findOutstanding({
        source,
        table: name,
        mode,
        again,
        mapping,
        loads,
        keyed: table.key.length > 0,
        countPresent,
      });
      if (outstanding.pieces.length > 0) await table.checkValues(query, transfer, outstanding.pieces);
      return { table, ledger, outstanding };
    },
  );
  const pieces = groupedByLayout(source, outstanding.pieces);
  const rows = countRows(pieces);
  const verify = async (): Promise<string[]> => {
    if (!spec.verify || transfer.dryRun || (rows === 0 && mode === 'incremental')) return [];
    const compared = rows > 0 ? pieces : wholeFiles(source);
    const presence = await step(transfer, 'verify', 'Verifying', (attempt) =>
      findPresent(reader(attempt), transfer, table, compared, table.fields),
    );
    return [verdict(presence, name)];
  };
  if (rows === 0 && outstanding.skipped > 0)
    return [alreadyLoaded(transfer, outstanding.skipped, name), ...(await verify())].join('\n');
  transfer.preview({
    fields: table.fields.map(({ source, target, type, change }) => ({
      source: source.name,
      target,
      targetType: type,
      change,
      misfits: [],
      losses: [],
    })),
  });
  if (transfer.dryRun) {
    const ddl = table.ddl().map((statement) => `${statement};`);
    return [
      describeSource(transfer, rows),
      `Target: table ${name} in the warehouse`,
      `Mode: ${mode}`,
      ...describeFields(table.fields, ({ type }) => type),
      ...ddl,
    ].join('\n');
  }

  const load = {
    format: LEDGER_FORMAT,
    series: run.id,
    again: outstanding.again,
    location: source.location,
    mapping,
  } as const;
  await moveStep(transfer, rows, async (attempt) => {
    if ((await readWarehouseLedger(reader(attempt), name)).has(run.id)) return;
    await inWarehouse(attempt, 'write', [
      ...ledger.record(load, commitRecord(source, pieces, 0), { forget: table.isEmpty || mode === 'replace' }),
      ...table.ddl(),
      ...(mode === 'replace' ? [`DELETE FROM ${table.sql}`] : []),
      ...(rows > 0 ? [insertSql(transfer, table, pieces)] : []),
    ]);
  });
  return [loadedSummary(transfer, rows, name), ...(await verify())].join('\n');
}

function insertSql({ source, mode }: Transfer, table: WarehouseTable, pieces: Piece[]): string {
  const names = (fields: { target: string }[]): string[] => fields.map(({ target }) => quoteName(target));
  const insert = `INSERT INTO ${table.sql} (${names(table.fields).join(', ')}) SELECT ${table.fields.map((field) => table.valueOf(field)).join(', ')} FROM ${scanSql(source, pieces)}`;
  if (mode !== 'upsert') return insert;
  const updates = names(table.fields.filter((field) => !table.key.includes(field))).map(
    (column) => `${column} = excluded.${column}`,
  );
  return `${insert} ON CONFLICT (${names(table.key).join(', ')}) DO ${updates.length > 0 ? `UPDATE SET ${updates.join(', ')}` : 'NOTHING'}`;
}

async function findPresent(
  query: Query,
  { source }: Transfer,
  table: WarehouseTable,
  pieces: Piece[],
  fields: WarehouseTable['fields'],
): Promise<Presence> {
  const sent = `SELECT hash(${fields.map((field) => table.valueOf(field)).join(', ')}) AS digest FROM ${scanSql(source, pieces)}`;
  const stored = `SELECT hash(${fields.map(({ target }) => quoteName(target)).join(', ')}) AS digest FROM ${table.sql}`;
  return readPresence(await query(presenceSql(sent, stored)));
}
