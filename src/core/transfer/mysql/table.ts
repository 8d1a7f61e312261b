import { Failure } from '../../../protocol/failure';
import type { MysqlConnection } from '../../mysql/connection';
import { ERRNO, errnoOf, isDenied } from '../../mysql/errors';
import { mysqlName, mysqlText } from '../../mysql/quote';
import { readCharset, type Charset } from './charset';
import type { Profile } from './profile';

export interface Column {
  name: string;
  /** As the server shows it. */
  type: string;
  nullable: boolean;
  /** An INSERT that leaves it out fails. */
  required?: boolean;
  generated?: boolean;
  autoIncrement?: boolean;
  collation?: string;
  /** Absent for utf8mb4, which holds any text. */
  charset?: Charset;
}

export interface UniqueKey {
  name: string;
  parts: { column: string; prefix?: number }[];
}

export interface Table {
  columns: Column[];
  /** The primary key is first. */
  keys: UniqueKey[];
  /** For each index, unique or not, the columns that it holds whole. */
  indexes: string[][];
  transactional: boolean;
  /** As far as the user may see. */
  hasTriggers: boolean;
  /** One of them is BEFORE INSERT, the only kind that can fill a column of a new row. */
  hasFillingTrigger: boolean;
  /** Unknown to a user who may not read it. */
  isEmpty: boolean | undefined;
}

export async function readTable(
  connection: MysqlConnection,
  name: string,
  profile: Profile,
): Promise<Table | undefined> {
  const table = mysqlName(name);
  const shown = await connection.rows(`SHOW FULL COLUMNS FROM ${table}`).catch((error: unknown) => {
    if (errnoOf(error) === ERRNO.noSuchTable) return undefined;
    throw error;
  });
  if (!shown) return undefined;

  // MariaDB shows a JSON column as LONGTEXT, with a check.
  const checks = profile.product === 'MariaDB' ? await readChecks(connection, name) : [];
  const charsets = new Map<string, Charset>();
  const columns: Column[] = [];
  for (const [column, type, collation, nullable, , fallback, extra] of shown) {
    const charsetName = collation?.split('_')[0] ?? 'utf8mb4';
    const needsCharset = charsetName !== 'utf8mb4' && charsetName !== 'binary' && profile.product !== 'AnalyticDB';
    if (needsCharset && !charsets.has(charsetName))
      charsets.set(charsetName, await readCharset(connection, charsetName));
    const generated = /(VIRTUAL|STORED|PERSISTENT) GENERATED/i.test(extra ?? '');
    const autoIncrement = /auto_increment/i.test(extra ?? '');
    const isJson = type === 'longtext' && !needsCharset && checks.includes(`json_valid(${mysqlName(column ?? '')})`);
    columns.push({
      name: column ?? '',
      type: isJson ? 'json' : (type ?? ''),
      nullable: nullable === 'YES',
      required: nullable !== 'YES' && fallback === null && !generated && !autoIncrement && !type?.startsWith('enum'),
      generated,
      autoIncrement,
      collation: collation ?? undefined,
      charset: charsets.get(charsetName),
    });
  }

  const isEmpty = await connection.rows(`SELECT 1 FROM ${table} LIMIT 1`).then(
    (rows) => rows.length === 0,
    (error: unknown) => {
      if (isDenied(error)) return undefined;
      throw error;
    },
  );
  const behaviour =
    profile.product === 'AnalyticDB'
      ? { transactional: false, hasTriggers: false, hasFillingTrigger: false }
      : await readBehaviour(connection, name);
  return { columns, ...(await readIndexes(connection, table)), isEmpty, ...behaviour };
}

async function readChecks(connection: MysqlConnection, name: string): Promise<(string | null)[]> {
  const rows = await connection.rows(
    `SELECT check_clause FROM information_schema.check_constraints
     WHERE constraint_schema = DATABASE() AND table_name = ${mysqlText(name)}`,
  );
  return rows.flat();
}

async function readBehaviour(
  connection: MysqlConnection,
  name: string,
): Promise<Pick<Table, 'transactional' | 'hasTriggers' | 'hasFillingTrigger'>> {
  const [[kind, transactions, filling] = []] = await connection.rows(
    `SELECT t.table_type, e.transactions,
       (SELECT MAX(action_timing = 'BEFORE' AND event_manipulation = 'INSERT') FROM information_schema.triggers
        WHERE event_object_schema = DATABASE() AND event_object_table = ${mysqlText(name)})
     FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine
     WHERE t.table_schema = DATABASE() AND t.table_name = ${mysqlText(name)}`,
  );
  if (kind === 'VIEW') throw new Failure(`${name} is a view. Load the table behind it.`);
  return { transactional: transactions === 'YES', hasTriggers: filling !== null, hasFillingTrigger: filling === '1' };
}

async function readIndexes(connection: MysqlConnection, table: string): Promise<Pick<Table, 'keys' | 'indexes'>> {
  const found = new Map<string, UniqueKey & { unique: boolean }>();
  for (const [, nonUnique, name, , column, , , prefix, , , kind] of await connection.rows(`SHOW INDEX FROM ${table}`)) {
    if (!name || kind === 'FULLTEXT') continue;
    const index = found.get(name) ?? { name, parts: [], unique: nonUnique === '0' };
    // A part that is an expression has no column, so no mapping ever fills its key.
    index.parts.push({ column: column ?? '', prefix: prefix ? Number(prefix) : undefined });
    found.set(name, index);
  }
  const all = [...found.values()].sort((a, b) => Number(b.name === 'PRIMARY') - Number(a.name === 'PRIMARY'));
  return {
    keys: all.filter(({ unique }) => unique),
    indexes: all.map(({ parts }) => parts.filter(({ prefix }) => !prefix).map(({ column }) => column)),
  };
}

export async function readDefinition(connection: MysqlConnection, name: string): Promise<string> {
  await connection.execute('SET sql_quote_show_create = 1');
  const [[, definition] = []] = await connection.rows(`SHOW CREATE TABLE ${mysqlName(name)}`);
  return definition ?? '';
}
