import type { MysqlConnection } from '../../mysql/connection';
import { mysqlName, mysqlText } from '../../mysql/quote';

/** A foreign key to a table. */
export interface Reference {
  /** As SQL. */
  child: string;
  /** It is the table's own. */
  isSelf: boolean;
  pairs: { own: string; referenced: string }[];
}

/** Only those of the tables that the user may see. */
export async function readReferences(connection: MysqlConnection, table: string): Promise<Reference[]> {
  const rows = await connection.rows(
    `SELECT table_schema, table_name, constraint_name, column_name, referenced_column_name,
       HEX(table_schema) = HEX(referenced_table_schema) AND HEX(table_name) = HEX(referenced_table_name)
     FROM information_schema.key_column_usage
     WHERE referenced_table_schema = DATABASE() AND referenced_table_name = ${mysqlText(table)} ORDER BY ordinal_position`,
  );
  const references = new Map<string, Reference>();
  for (const row of rows) {
    const [schema = '', name = '', constraint = '', own = '', referenced = '', isSelf] = row.map((text) => text ?? '');
    const child = `${mysqlName(schema)}.${mysqlName(name)}`;
    const reference = references.get(child + constraint) ?? { child, isSelf: isSelf === '1', pairs: [] };
    reference.pairs.push({ own, referenced });
    references.set(child + constraint, reference);
  }
  return [...references.values()];
}
