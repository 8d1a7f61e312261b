import type { Piece } from '../../../protocol/source';
import type { PreviewField } from '../../../protocol/transfer-preview';
import { step, type Transfer } from '../context';
import { packPartitions } from '../partitions';
import { maxPartitionBytes } from '../spec';
import { checkValues, type Findings } from './checks';
import type { Control } from './control';
import type { Design } from './design';
import { checkKeys } from './key-checks';
import { describeMisfit, findMisfits, refusal, type Misfit } from './misfits';
import { finalTypes } from './widths';

export interface Examination extends Findings {
  /** By target column. */
  types: Map<string, string>;
  rejected: number;
  /** The pieces that hold the rejected rows. */
  withRejected: Piece[];
}

/** Proves, before anything is written, that these rows will arrive unchanged. With `evolve` it widens the design first. */
export async function examine(
  transfer: Transfer,
  { address }: Control,
  design: Design,
  pieces: Piece[],
  mayReject: number,
): Promise<Examination> {
  const { source, spec, run } = transfer;
  const partitions = packPartitions(source, pieces, maxPartitionBytes(spec), run.engine.bulkSlots);
  for (;;) {
    const findings = await checkValues(transfer, design.fields, partitions);
    const unfit = findings.partitions.filter(({ misfits }) => misfits > 0);
    const rejected = unfit.reduce((sum, { misfits }) => sum + misfits, 0);
    const withRejected = unfit.flatMap((partition) => partition.pieces);
    const misfits =
      rejected > 0
        ? await step(transfer, 'misfits', 'Finding what does not fit', (attempt) =>
            findMisfits(attempt, source, design.fields, withRejected),
          )
        : [];
    if (
      spec.evolve &&
      design.widen(new Set(misfits.filter(({ rule }) => rule.widens).map(({ field }) => field.target)))
    )
      continue;

    const types = finalTypes(design, findings.longest);
    transfer.preview({ fields: previewFields(design, types, findings, misfits) });
    if (rejected > mayReject) throw refusal(design, misfits, rejected, mayReject);
    if (design.keys.length > 0 && pieces.length > 0) {
      await step(transfer, 'keys', 'Checking keys', (attempt) =>
        checkKeys({ attempt, source, address, design, types, pieces, misfits: rejected }),
      );
    }
    return { ...findings, types, rejected, withRejected };
  }
}

function previewFields(
  { fields }: Design,
  types: Map<string, string>,
  { losses }: Findings,
  misfits: Misfit[],
): PreviewField[] {
  return fields.map(({ source, target, change }) => ({
    source: source.name,
    target,
    targetType: types.get(target) ?? '',
    change,
    misfits: misfits
      .filter(({ field }) => field.target === target)
      .map((misfit) => ({
        problem: describeMisfit(misfit),
        rows: misfit.count,
      })),
    losses: losses.filter((loss) => loss.target === target).map(({ loss, count }) => ({ loss, rows: count })),
  }));
}
