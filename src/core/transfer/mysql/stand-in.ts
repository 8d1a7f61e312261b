import { mysqlName, mysqlNames } from '../../mysql/quote';
import type { Design } from './design';
import type { Conversion } from './fit/conversion';
import type { UniqueKey } from './table';

/** The definition of a table that holds only these fields, as the target would. `types` are by target column. */
export function standInDefinition(fields: Conversion[], types: Map<string, string>, keys: UniqueKey[]): string {
  const columns = fields.map(
    ({ target, column: { collation }, columnType }) =>
      `${mysqlName(target)} ${types.get(target) ?? ''}${collation && columnType.kind !== 'json' ? ` COLLATE ${mysqlName(collation)}` : ''} NULL`,
  );
  const indexes = keys.map(
    ({ parts }) =>
      `UNIQUE (${parts.map(({ column, prefix }) => mysqlName(column) + (prefix ? `(${prefix})` : '')).join(', ')})`,
  );
  // A server may insist on a primary key, which these can't be, since they may hold NULL.
  return `(${[...columns, '_lakedeck_place BIGINT AUTO_INCREMENT PRIMARY KEY', ...indexes].join(', ')})`;
}

/**
 * Copies rows into the target. MariaDB refuses a SELECT that leaves out a required column before the trigger can fill
 * it, but checks a NULL only afterwards. A TIMESTAMP gets none, since it would take NULL for the present time.
 */
export function insertFrom(
  { name, fields, unfilled }: Design,
  valueOf: (column: string) => string,
  rows: string,
): string {
  const filled = fields.map(({ target }) => target);
  const left = unfilled.filter(({ type }) => !type.startsWith('timestamp')).map((column) => column.name);
  const values = [...filled.map(valueOf), ...left.map(() => 'NULL')];
  return `INSERT INTO ${mysqlName(name)} (${mysqlNames([...filled, ...left])}) SELECT ${values.join(', ')} FROM ${rows}`;
}
