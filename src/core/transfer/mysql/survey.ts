import type { Piece } from '../../../protocol/source';
import type { Attempt } from '../../runs/stage';
import type { Transfer } from '../context';
import { mappingSignature } from '../mapping';
import { findOutstanding, type Outstanding } from '../outstanding';
import type { Control } from './control';
import { Design } from './design';
import { Ledger } from './ledger';
import { findPresent } from './read-back';
import { Staging } from './staging';
import { readDefinition, readTable } from './table';
import { checkModeOnAnalyticDb } from './unledgered';

/** The target as it is, and what is left to do there. */
export interface Survey {
  design: Design;
  /** Absent where the table can't roll back. */
  ledger: Ledger | undefined;
  /** The ledger's entries describe rows that are gone. */
  isLedgerStale: boolean;
  staging: Staging | undefined;
  outstanding: Outstanding;
  /** The table's SHOW CREATE TABLE, if it may be altered. */
  definition: string;
}

export async function survey(transfer: Transfer, control: Control, name: string, attempt: Attempt): Promise<Survey> {
  const { run, source, fields, mode, again, dryRun, spec } = transfer;
  const { profile, address } = control;
  const found = await control.use(attempt, async (connection) => {
    const table = await readTable(connection, name, profile);
    transfer.preview({
      target: { columns: table?.columns.map((column) => ({ name: column.name, type: column.type })) ?? [] },
    });
    const design = new Design(transfer, name, table, profile);
    if (profile.product === 'AnalyticDB') checkModeOnAnalyticDb(transfer, design);
    const staging = mode === 'replace' && profile.product !== 'AnalyticDB' ? new Staging(name) : undefined;
    const into = staging?.name ?? name;
    const ledger = design.transactional ? new Ledger(into, run.id) : undefined;
    const loads = (await ledger?.read(connection, { takeOver: !dryRun })) ?? [];
    // Asked again now that no earlier run can still commit.
    const filled = loads.length > 0 ? await readTable(connection, into, profile) : undefined;
    const isCurrent =
      table &&
      filled &&
      !filled.isEmpty &&
      (!staging || loads.at(-1)?.definition === (await staging.definitionDigest(connection)));
    const definition = table && spec.evolve ? await readDefinition(connection, name) : '';
    return {
      design,
      ledger,
      staging,
      into,
      definition,
      loads: isCurrent ? loads : [],
      isLedgerStale: !isCurrent && loads.length > 0,
      filled,
    };
  });

  const { design, into, loads, filled } = found;
  const countPresent = async (pieces: Piece[]): Promise<number> => {
    // A trigger may change any value, and a column that is yet to be added has none; a key still tells the row.
    const comparable = design.fields.filter(({ change }) => change !== 'add');
    const matchOn = filled?.hasTriggers && design.rowKey ? design.rowKey.fields : comparable;
    return (await findPresent({ attempt, source, address, design, table: into }, pieces, { fields: matchOn })).present;
  };
  const mapping = mappingSignature(source.columns, fields);
  const outstanding = await findOutstanding({
    source,
    table: name,
    mode,
    again,
    mapping,
    loads,
    keyed: design.rowKey !== undefined,
    countPresent,
  });
  return { ...found, outstanding };
}
