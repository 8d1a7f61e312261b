import type { TransferOrder } from '../../core/transfer/run-transfer';
import { cancellation } from '../../protocol/failure';
import { confirm } from '../shared/notify';

/** Asks before a transfer that drops rows or may double them. "No" rejects with a cancellation. */
export async function confirmRisks({ spec, again, dryRun }: TransferOrder): Promise<void> {
  if (dryRun || (spec.mode !== 'replace' && !again)) return;
  const { withoutPassword } = await import('../../core/transfer/target');
  const { from, to, table } = withoutPassword(spec);
  const target = table === undefined ? to : `${table} in ${to}`;
  const isConfirmed =
    spec.mode === 'replace'
      ? await confirm(`Replace all rows of ${target}?`, "Its present rows can't be brought back.", 'Replace')
      : await confirm(
          `Load ${from} into ${target} again?`,
          'If that load is still unfinished, only what is missing is loaded. If a later run has finished it, the whole source is loaded once more.',
          'Load Again',
        );
  if (!isConfirmed) throw cancellation();
}
