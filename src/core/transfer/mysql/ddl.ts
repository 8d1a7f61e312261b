import { Failure } from '../../../protocol/failure';
import { mysqlName, mysqlNames } from '../../mysql/quote';
import { parseColumnType } from './column-type';
import { ANY_BYTES, ANY_TEXT, sizeColumns } from './created-types';
import type { Design, PlannedField } from './design';

const MAX_ROW_BYTES = 65_535;
/** More than any number, date or pointer to a long value takes. */
const FIXED_COLUMN_BYTES = 32;
const MAX_KEY_BYTES = 3072;

export function needsWidth({ change, column }: PlannedField): boolean {
  return change !== undefined && (column.type === ANY_TEXT || column.type === ANY_BYTES);
}

/** Each field's final type. `longest` has the longest value of each field that needs a width. */
export function finalTypes(design: Design, longest: Map<string, number>): Map<string, string> {
  const { fields, table, keys, profile } = design;
  const unsized = fields.filter(
    (field) => needsWidth(field) && !(field.change === 'widen' && isLongType(design, field)),
  );
  const kept = [
    ...(table?.columns ?? []).filter(({ name }) => !unsized.some(({ target }) => target === name)),
    ...fields.filter(({ change }) => change === 'create' || change === 'add').map(({ column }) => column),
  ];
  const usedBytes = kept.reduce((sum, { type }) => {
    const parsed = parseColumnType(type, profile);
    const inline =
      parsed.kind === 'text'
        ? (parsed.maxCharacters ?? 0) * 4
        : parsed.kind === 'binary' && /binary/i.test(type)
          ? parsed.maxBytes
          : 0;
    return sum + FIXED_COLUMN_BYTES + inline;
  }, 0);
  const keyFields = new Set(keys.flatMap((key) => key.fields.map(({ target }) => target)));
  const otherKeyBytes =
    fields.filter((field) => keyFields.has(field.target) && !unsized.includes(field)).length * 4 * 64;
  const columns = unsized.map(({ target, column, source }) => ({
    type: column.type,
    // A document may grow without bound.
    longest:
      /^(VARCHAR|BLOB)$/.test(source.type) || keyFields.has(target) || !/[[(]|JSON|VARIANT/.test(source.type)
        ? (longest.get(target) ?? 0)
        : Infinity,
    inKey: keyFields.has(target),
  }));
  const sized = sizeColumns(columns, MAX_ROW_BYTES - usedBytes, MAX_KEY_BYTES - otherKeyBytes);
  return new Map(fields.map((field) => [field.target, sized[unsized.indexOf(field)] ?? field.column.type]));
}

/** A TEXT or BLOB column only ever grows to the longest of its kind. */
function isLongType({ table }: Design, { target }: PlannedField): boolean {
  return /text|blob/i.test(table?.columns.find(({ name }) => name === target)?.type ?? '');
}

/** The statement that makes the table ready, if it is not. `definition` is the table's SHOW CREATE TABLE. */
export function preparingSql(design: Design, types: Map<string, string>, definition: string): string | undefined {
  const { name, table, fields, profile } = design;
  const typeOf = ({ target }: PlannedField): string => types.get(target) ?? '';
  const define = (field: PlannedField): string => {
    const collation =
      field.columnType.kind === 'text' && profile.exactCollation
        ? ` CHARACTER SET utf8mb4 COLLATE ${profile.exactCollation}`
        : '';
    return `${mysqlName(field.target)} ${typeOf(field)}${collation}${field.column.nullable ? '' : ' NOT NULL'}`;
  };
  if (!table) {
    const key = design.keys[0]?.fields.map(({ target }) => target);
    const lines = [...fields.map(define), ...(key ? [`PRIMARY KEY (${mysqlNames(key)})`] : [])];
    const spread = key ?? fields.slice(0, 1).map(({ target }) => target);
    const options = profile.product === 'AnalyticDB' ? `DISTRIBUTED BY HASH(${mysqlNames(spread)})` : 'ENGINE = InnoDB';
    return `CREATE TABLE ${mysqlName(name)} (\n  ${lines.join(',\n  ')}\n) ${options}`;
  }
  const changes = fields.flatMap((field) => {
    if (field.change === 'add') return [`ADD COLUMN ${define(field)}`];
    return field.change === 'widen' ? [`MODIFY COLUMN ${retyped(design, field, typeOf(field), definition)}`] : [];
  });
  return changes.length > 0 ? `ALTER TABLE ${mysqlName(name)}\n  ${changes.join(',\n  ')}` : undefined;
}

/** MODIFY resets all that it does not restate, so it starts from the server's own line for the column. */
function retyped({ table }: Design, { target }: PlannedField, type: string, definition: string): string {
  const start = `${mysqlName(target)} ${table?.columns.find(({ name }) => name === target)?.type ?? ''}`;
  const line = definition
    .split('\n')
    .map((text) => text.trim().replace(/,$/, ''))
    .find((text) => text.startsWith(start));
  if (line === undefined)
    throw new Failure(`Column ${target} could not be widened. Change it to ${type} with ALTER TABLE.`);
  const attributes = line
    .slice(start.length)
    .replace(/'(?:[^'\\]|''|\\.)*'|current_timestamp(\(\d?\))?/gi, (found) =>
      found.startsWith("'") ? found : 'CURRENT_TIMESTAMP(6)',
    );
  return `${mysqlName(target)} ${type}${attributes}`;
}
