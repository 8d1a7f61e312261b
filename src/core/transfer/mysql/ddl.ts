import { Failure } from '../../../protocol/failure';
import type { MysqlConnection } from '../../mysql/connection';
import { errnoOf, isDenied } from '../../mysql/errors';
import { mysqlName, mysqlNames } from '../../mysql/quote';
import { ANY_BYTES, ANY_TEXT } from './created-types';
import type { Design, PlannedField } from './design';

const ROW_TOO_LARGE = 1118;
/** From sql_require_primary_key, and MariaDB's innodb_force_primary_key. */
const NEEDS_PRIMARY_KEY = new Set([1173, 3750]);
const QUOTED = String.raw`'(?:[^'\\]|''|\\.)*'`;

/**
 * InnoDB refuses a table whose largest possible row would not fit a page, as one of 200 text columns. Outside its strict
 * mode it takes the table, and refuses only a row that is in fact too large.
 */
export async function executeDdl(connection: MysqlConnection, statement: string): Promise<void> {
  try {
    await connection.execute(statement);
  } catch (error) {
    if (NEEDS_PRIMARY_KEY.has(errnoOf(error) ?? 0))
      throw new Failure('This server requires a primary key in every table. For a new table, name it with --key.');
    if (errnoOf(error) !== ROW_TOO_LARGE) throw error;
    await connection.execute('SET innodb_strict_mode = OFF').catch((cause: unknown) => {
      if (!isDenied(cause)) throw cause;
      throw new Failure(
        'InnoDB takes this many columns only with innodb_strict_mode off, which this user may not set. ' +
          'Load fewer columns with --map, or grant SESSION_VARIABLES_ADMIN.',
      );
    });
    await connection.execute(statement);
  }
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
function retyped({ table, profile }: Design, field: PlannedField, type: string, definition: string): string {
  const { target, columnType } = field;
  const start = `\n  ${mysqlName(target)} ${table?.columns.find(({ name }) => name === target)?.type ?? ''}`;
  const line = definition.split(start)[1]?.split('\n')[0]?.replace(/,$/, '');
  if (line === undefined)
    throw new Failure(`Column ${target} could not be widened. Change it to ${type} with ALTER TABLE.`);
  const isLong = type === ANY_TEXT || type === ANY_BYTES;
  const parts = new RegExp(String.raw`${QUOTED}|(current_timestamp(?:\(\d?\))?)|DEFAULT (${QUOTED}|0x\w+)`, 'gi');
  const attributes = line.replace(parts, (found, now?: string, literal?: string) => {
    if (now && columnType.kind === 'datetime') return 'CURRENT_TIMESTAMP(6)';
    // A TEXT or BLOB column's default must be an expression.
    return literal && isLong && profile.product === 'MySQL' ? `DEFAULT (${literal})` : found;
  });
  return `${mysqlName(target)} ${type}${attributes}`;
}
