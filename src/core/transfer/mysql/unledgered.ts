import { Failure } from '../../../protocol/failure';
import type { Piece } from '../../../protocol/source';
import { countOf, formatCount } from '../../../protocol/wording';
import type { Transfer } from '../context';
import type { Design } from './design';
import { findPresent, type ReadBack } from './read-back';

/** Refuses what can't be made safe on a server that neither rolls back nor renames atomically. */
export function checkModeOnAnalyticDb({ mode, spec }: Transfer, { table, fields }: Design): void {
  const refuse = (why: string): never => {
    throw new Failure(`AnalyticDB for MySQL can't do this safely: ${why}`);
  };
  if (mode === 'replace' && table)
    refuse('it has no rollback and no atomic rename, so a failed replace would lose the old rows. Load a new table.');
  if (mode === 'upsert' && table?.columns.some(({ name }) => !fields.some(({ target }) => target === name))) {
    refuse('an upsert replaces whole rows there, which would reset the columns that no field fills. Map every column.');
  }
  if (spec.evolve && table) refuse('--evolve is not supported there. Alter the table yourself.');
}

/**
 * Where no ledger can record a load, the table itself must show that an append adds no row twice.
 * `overwrite`: some of the rows are there, exactly, and the key makes it safe to write them again.
 */
export async function inspectWithoutLedger(
  transfer: Transfer,
  readBack: ReadBack,
  pieces: Piece[],
): Promise<'append' | 'overwrite' | 'loaded'> {
  const { mode, again, run } = transfer;
  const { name, table, rowKey, transactional } = readBack.design;
  const why = transactional ? "this user may not create or write the ledger's tables" : `${name} has no transactions`;
  if (mode === 'incremental')
    throw new Failure(`An incremental load needs Lakedeck's ledger, and ${why}. Use another mode.`);
  if (mode !== 'append' || !table || table.isEmpty) return 'append';
  if (table.isEmpty === undefined) {
    if (!transactional)
      throw new Failure(
        `${name} can't roll back, and this user may not read it to check for rows that it already has.`,
      );
    run.note(`There is no ledger and ${name} can't be read, so a repeated run would not be noticed.`);
    return 'append';
  }
  if (!rowKey) {
    const { present } = again ? { present: 0 } : await findPresent(readBack, pieces);
    if (present === 0) return 'append';
    throw new Failure(
      `${name} already has ${countOf(present, 'row')} like the source's. With no key and no ledger (${why}), it is uncertain whether an earlier run loaded them. ` +
        'Nothing was written. Use --again to append all the same.',
    );
  }
  const byKey = await findPresent(readBack, pieces, { fields: rowKey.fields, asKey: true });
  if (byKey.present === 0) return 'append';
  const different = byKey.present - (again ? 0 : (await findPresent(readBack, pieces)).present);
  if (different === 0) return byKey.present === byKey.rows ? 'loaded' : 'overwrite';
  throw new Failure(
    `Duplicate key: ${name} already has ${formatCount(different)} of the source's keys. Nothing was written. Use --mode upsert to update such rows.`,
  );
}
