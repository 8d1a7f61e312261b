import type { MysqlAddress } from '../../../protocol/mysql';
import { countOf } from '../../../protocol/wording';
import { formatAddress } from '../../mysql/address';
import { countRows } from '../../sources/parquet-scan';
import { describeFields, describeSource, type Transfer } from '../context';
import { describePieces } from '../partitions';
import type { Loss } from '../spec';
import type { Examination } from './examine';
import { usesLoadData } from './load';
import type { Survey } from './survey';

const LISTED_PARTITIONS = 20;
const LOSS_WORDS: Record<Loss, string> = { round: 'rounded', cut: 'cut', null: 'made NULL' };

export function describeLosses({ losses }: Examination): string[] {
  return losses.map(
    ({ target, loss, count }) => `Column ${target}: ${countOf(count, 'value')} ${LOSS_WORDS[loss]}, as allowed.`,
  );
}

/** What a dry run prints. */
export function describePlan(
  transfer: Transfer,
  address: MysqlAddress,
  { design, outstanding }: Survey,
  examination: Examination,
  ddl: string | undefined,
): string {
  const { source, mode } = transfer;
  const { profile } = design;
  const { partitions, types, rejected } = examination;
  const method = usesLoadData(design, mode === 'upsert')
    ? 'LOAD DATA LOCAL'
    : profile.product === 'AnalyticDB' && design.rowKey
      ? 'REPLACE INTO'
      : 'multi-row INSERT';
  return [
    describeSource(transfer, countRows(outstanding.pieces) - rejected),
    `Target: table ${design.name} in ${formatAddress(address)} (${profile.product} ${profile.version})`,
    `Mode: ${mode}, by ${method}`,
    ...describeFields(design.fields, (field) => types.get(field.target)),
    `Partitions: ${partitions.length}`,
    ...partitions.slice(0, LISTED_PARTITIONS).map(({ pieces }) => `  ${describePieces(source, pieces)}`),
    ...(partitions.length > LISTED_PARTITIONS ? ['  …'] : []),
    ...(outstanding.skipped > 0 ? [`Loaded by an earlier run: ${countOf(outstanding.skipped, 'row')}`] : []),
    ...describeLosses(examination),
    ...(rejected > 0 ? [`To be rejected: ${countOf(rejected, 'row')}`] : []),
    ddl ? `${ddl};` : 'The table needs no change.',
  ].join('\n');
}
