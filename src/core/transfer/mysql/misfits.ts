import { Failure } from '../../../protocol/failure';
import type { ParquetSource, Piece } from '../../../protocol/source';
import { countOf, formatCount } from '../../../protocol/wording';
import { rejectedRowsPath } from '../../runs/history';
import type { Attempt } from '../../runs/stage';
import { groupedByLayout, scanSql } from '../../sources/parquet-scan';
import { quoteList, quoteName, quoteText } from '../../sql/quote';
import type { Transfer } from '../context';
import { describeRow, shownValue } from '../rows';
import type { Design, PlannedField } from './design';
import { isMisfit } from './fit/conversion';
import type { Rule } from './fit/fitting';

const SHOWN_MISFITS = 8;

/** The values of one column that break one rule, and the first of them. */
export interface Misfit {
  field: PlannedField;
  rule: Rule;
  count: number;
  where: string;
  value: string | null;
}

function firstBroken(rules: Rule[], result: (rule: Rule, place: number) => string): string {
  return `CASE ${rules.map((rule, place) => `WHEN ${rule.broken} THEN ${result(rule, place)}`).join(' ')} END`;
}

export async function findMisfits(
  attempt: Attempt,
  source: ParquetSource,
  fields: PlannedField[],
  pieces: Piece[],
): Promise<Misfit[]> {
  const checked = fields.filter(({ rules }) => rules.length > 0);
  const verdicts = checked.map(
    ({ rules, sql, source: { type } }, place) =>
      `{'field': ${place}, 'rule': ${firstBroken(rules, (_, rule) => String(rule))}, 'shown': ${shownValue(sql, type)}}`,
  );
  const rows = await attempt.perform('query', {
    sql: `SELECT field, rule, count(*), min((file_at, row_at))[1], min((file_at, row_at))[2], arg_min_null(shown, (file_at, row_at))
      FROM (SELECT unnest([${verdicts.join(', ')}], recursive := true), file_at, row_at FROM ${scanSql(source, groupedByLayout(source, pieces))} WHERE ${isMisfit(fields)})
      WHERE rule IS NOT NULL GROUP BY field, rule ORDER BY field, rule`,
  });
  return rows.flatMap(([place, rulePlace, count, file, row, value = null]) => {
    const field = checked[Number(place)];
    const rule = field?.rules[Number(rulePlace)];
    return field && rule ? [{ field, rule, count: Number(count), where: describeRow(source, file, row), value }] : [];
  });
}

export function describeMisfit({ field, rule, where, value }: Misfit): string {
  if (rule.ofRow) return `${where} ${rule.problem}`;
  const shown = value === null ? 'NULL' : field.source.type === 'VARCHAR' ? JSON.stringify(value) : value;
  return `${shown} in ${where} ${rule.problem}`;
}

function remediesFor(design: Design, { field, rule }: Misfit): string[] {
  const { name, nullable } = field.column;
  const losses = [...rule.losses, ...(nullable && !rule.ofRow ? ['null'] : [])];
  const allows = losses.map((loss) => `--allow ${name}=${loss}`).join(' or ');
  const widens = rule.widens && design.widerType(field) !== undefined;
  return [
    widens ? 'widen the column, as --evolve does' : (rule.remedy ?? 'correct the value'),
    ...(allows ? [`accept a loss with ${allows}`] : []),
  ];
}

export function refusal(design: Design, misfits: Misfit[], rows: number, maxRejected: number): Failure {
  const lines = misfits.slice(0, SHOWN_MISFITS).map((misfit) => {
    const { field, rule, count } = misfit;
    const column = rule.ofRow
      ? ''
      : `Column ${field.target} (${field.column.type.replace(/^\w+/, (name) => name.toLowerCase())}): `;
    const others = count > 1 ? ` (and ${formatCount(count - 1)} more like it)` : '';
    return `- ${column}${describeMisfit(misfit)}${others}. To load it, ${remediesFor(design, misfit).join(', or ')}.`;
  });
  if (misfits.length > lines.length) lines.push(`- And ${countOf(misfits.length - lines.length, 'more problem')}.`);
  const limit = maxRejected > 0 ? `, more than the ${formatCount(maxRejected)} that may be rejected` : '';
  return new Failure(
    [
      `${countOf(rows, 'row')} would not arrive in ${design.name} unchanged${limit}, so nothing was written.`,
      ...lines,
      `Or set such rows aside with --max-rejected ${rows}.`,
    ].join('\n'),
  );
}

export const HOW_TO_LOAD_REJECTED =
  'Once they fit, transfer that Parquet file, with --map to leave out its columns _file, _row and _reason.';

/** Writes the rows that do not fit, as the source has them, with where they come from and why. Returns the path. */
export async function saveRejected(
  attempt: Attempt,
  { run, source }: Transfer,
  fields: PlannedField[],
  pieces: Piece[],
): Promise<string> {
  run.folder.ensure('rejected');
  const path = rejectedRowsPath(run.folder, run.id);
  const isReadable = (place: number): boolean =>
    !source.columns[place]?.guarded || fields.some(({ sql }) => sql === `c${place}`);
  const columns = source.columns.flatMap(({ name }, place) =>
    isReadable(place) ? [`c${place} AS ${quoteName(name)}`] : [],
  );
  const reasons = fields
    .filter(({ rules }) => rules.length > 0)
    .map(({ rules, target }) =>
      firstBroken(rules, ({ problem, ofRow }) => quoteText(`${ofRow ? 'the row' : `${target}: the value`} ${problem}`)),
    );
  const origin = `(${quoteList(source.files.map((file) => file.path))})[file_at + 1] AS _file, row_at + 1 AS _row`;
  await attempt.perform('query', {
    sql: `COPY (SELECT ${columns.join(', ')}, ${origin}, concat_ws('; ', ${reasons.join(', ')}) AS _reason
      FROM ${scanSql(source, pieces)} WHERE ${isMisfit(fields)}) TO ${quoteText(path)} (FORMAT parquet)`,
  });
  return path;
}
