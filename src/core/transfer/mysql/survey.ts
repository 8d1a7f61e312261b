import type { Piece } from '../../../protocol/source';
import type { MysqlConnection } from '../../mysql/connection';
import type { Attempt } from '../../runs/stage';
import type { Transfer } from '../context';
import type { Load } from '../ledger-format';
import { mappingSignature } from '../mapping';
import { findOutstanding, type Matching, type Outstanding } from '../outstanding';
import { countByValues } from '../own-fields';
import type { Control } from './control';
import { Design } from './design';
import type { Conversion } from './fit/conversion';
import { Ledger } from './ledger';
import { probeLedger, type LedgerAccess } from './ledger-tables';
import { findPresent } from './read-back';
import { Staging } from './staging';
import { readDefinition, readTable } from './table';
import { checkModeOnAnalyticDb } from './unledgered';

/** The target as it is, and what is left to do there. */
export interface Survey {
  design: Design;
  /** Absent where the table can't roll back, or the user may not write the ledger. */
  ledger: Ledger | undefined;
  access: LedgerAccess;
  /** The ledger's entries describe rows that are gone. */
  isLedgerStale: boolean;
  staging: Staging | undefined;
  outstanding: Outstanding;
  /** The table's SHOW CREATE TABLE, if it may be altered. */
  definition: string;
}

export async function survey(transfer: Transfer, control: Control, attempt: Attempt): Promise<Survey> {
  const { source, fields, mode, again } = transfer;
  const { loads, ...found } = await control.use(attempt, (connection) => readTarget(transfer, control, connection));
  const { design, staging } = found;
  const readBack = { attempt, source, address: control.address, design, table: staging?.name ?? design.name };
  const count = async (pieces: Piece[], compared: Conversion[]): Promise<number> =>
    (await findPresent(readBack, pieces, { fields: compared })).present;
  const altersRows = !staging && design.table?.hasTriggers === true;
  const countPresent = async (pieces: Piece[], matching: Matching): Promise<number> => {
    const key = matching === 'key' || (matching === 'identity' && altersRows) ? design.rowKey : undefined;
    if (key) return count(pieces, key.fields);
    // A column that is yet to be added has no values.
    const stored = design.fields.filter(({ change }) => change !== 'add');
    return countByValues(transfer, pieces, stored, count);
  };
  const outstanding = await findOutstanding({
    source,
    table: design.name,
    mode,
    again,
    mapping: mappingSignature(source.columns, fields),
    loads,
    keyed: design.rowKey !== undefined,
    altersRows,
    countPresent,
  });
  return { ...found, outstanding };
}

async function readTarget(
  transfer: Transfer,
  { profile, table: name }: Control,
  connection: MysqlConnection,
): Promise<Omit<Survey, 'outstanding'> & { loads: Load[] }> {
  const { run, mode, dryRun, spec } = transfer;
  const isAnalyticDb = profile.product === 'AnalyticDB';
  const access = isAnalyticDb ? 'denied' : await probeLedger(connection);
  if (access === 'ready' && !dryRun) await stopEarlierRuns(connection, name, run.id);

  const table = await readTable(connection, name, profile);
  transfer.preview({
    target: { columns: table?.columns.map((column) => ({ name: column.name, type: column.type })) ?? [] },
  });
  const design = new Design(transfer, name, table, profile);
  if (isAnalyticDb) checkModeOnAnalyticDb(transfer, design);
  const staging = mode === 'replace' && !isAnalyticDb ? new Staging(name) : undefined;
  const ledger = design.transactional && access !== 'denied' ? new Ledger(staging?.name ?? name, run.id) : undefined;
  const loads = ledger && access === 'ready' ? await ledger.read(connection) : [];

  let isCurrent = loads.length > 0 && table !== undefined;
  if (isCurrent && staging) {
    isCurrent =
      (await readTable(connection, staging.name, profile))?.isEmpty === false &&
      loads.at(-1)?.definition === (await staging.definitionDigest(connection));
  } else if (table?.isEmpty) {
    isCurrent = false;
  }
  return {
    design,
    ledger,
    access,
    staging,
    definition: table && spec.evolve ? await readDefinition(connection, name) : '',
    loads: isCurrent ? loads : [],
    isLedgerStale: !isCurrent && loads.length > 0,
  };
}

/** A run that has lost its lock, or died, may still be writing the table or its staging table. */
async function stopEarlierRuns(connection: MysqlConnection, table: string, run: string): Promise<void> {
  const staging = new Staging(table);
  const ofStaging = new Ledger(staging.name, run);
  await staging.recover(connection, ofStaging);
  await ofStaging.takeOver(connection);
  await new Ledger(table, run).takeOver(connection);
}
