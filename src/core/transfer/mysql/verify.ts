import { Failure } from '../../../protocol/failure';
import { countOf, formatCount } from '../../../protocol/wording';
import { countRows, wholeFiles } from '../../sources/parquet-scan';
import { step, type Transfer } from '../context';
import { verdict } from '../presence';
import type { Control } from './control';
import { countTable } from './count-table';
import { findPresent } from './read-back';
import type { Survey } from './survey';

/**
 * The summary's lines for --verify. `rejected` counts the source's rows that any run has set aside.
 * `expectedRows` is what the whole table should have, where that is known.
 */
export async function verify(
  transfer: Transfer,
  control: Control,
  { design, outstanding }: Survey,
  rejected: number,
  expectedRows?: number,
): Promise<string[]> {
  const { source, spec, mode, dryRun } = transfer;
  // Earlier files' rows may have been deleted on purpose.
  const pieces = mode === 'incremental' ? outstanding.pieces : wholeFiles(source);
  if (!spec.verify || dryRun || pieces.length === 0) return [];
  return step(transfer, 'verify', 'Verifying', async (attempt) => {
    const { name } = design;
    const presence = await findPresent({ attempt, source, address: control.address, design, table: name }, pieces);
    // Rows that were rejected may fit by now, as after a column was widened.
    const unfit = countRows(pieces) - presence.rows;
    const sentence = verdict(presence, name, mode === 'incremental' ? 0 : rejected - unfit);
    if (expectedRows === undefined) return [sentence];
    const count = await control.use(attempt, (connection) => countTable(connection, name));
    if (count === expectedRows) return [sentence];
    throw new Failure(
      `Verification failed: ${name} has ${countOf(count, 'row')}, and should have ${formatCount(expectedRows)}. Another writer may have changed it.`,
    );
  });
}
