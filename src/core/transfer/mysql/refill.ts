import { Failure } from '../../../protocol/failure';
import type { MysqlConnection } from '../../mysql/connection';
import { mysqlName, mysqlNames, mysqlText } from '../../mysql/quote';
import { sameName } from '../mapping';
import type { Design } from './design';

/** Another table's foreign key to the target. */
interface Reference {
  child: string;
  pairs: { own: string; referenced: string }[];
}

/** The steps, for one transaction, that give a table the staged rows while it keeps its triggers and foreign keys. */
export async function refillStatements(
  connection: MysqlConnection,
  design: Design,
  staged: string,
): Promise<(() => Promise<unknown>)[]> {
  const { name, table, fields } = design;
  if (!design.transactional) {
    throw new Failure(
      `${name} can't roll back, and has or may have triggers or constraints that a swap would lose, so it can't be replaced safely.`,
    );
  }
  const target = mysqlName(name);
  const filled = fields.map((field) => field.target);
  const insert = `INSERT INTO ${target} (${mysqlNames(filled)}) SELECT ${filled.map((column) => `n.${mysqlName(column)}`).join(', ')} FROM ${staged} n`;
  const run = (sql: string) => () => connection.execute(sql);
  const references = await readReferences(connection, name);
  if (references.length === 0) return [run(`DELETE FROM ${target}`), run(insert)];

  // Deleting every row would cascade into the other tables, or be refused. So a row that stays is updated in place.
  const identity = [...new Set(references.flatMap(({ pairs }) => pairs.map(({ referenced }) => referenced)))];
  const unfilled = identity.find((column) => !filled.some((other) => sameName(other, column)));
  if (unfilled)
    throw new Failure(
      `Other tables refer to ${name} by ${unfilled}, which no field fills, so its rows can't be replaced.`,
    );
  const isSame = identity.map((column) => `o.${mysqlName(column)} <=> n.${mysqlName(column)}`).join(' AND ');
  const goes = `NOT EXISTS (SELECT 1 FROM ${staged} n WHERE ${isSame})`;
  const refuseOrphans = references.map(({ child, pairs }) => async () => {
    const refers = pairs.map(({ own, referenced }) => `c.${mysqlName(own)} = o.${mysqlName(referenced)}`).join(' AND ');
    const key = pairs.map(({ referenced }) => `o.${mysqlName(referenced)}`).join(', ');
    const [orphan] = await connection.rows(
      `SELECT ${key} FROM ${target} o JOIN ${child} c ON ${refers} WHERE ${goes} LIMIT 1 LOCK IN SHARE MODE`,
    );
    if (orphan)
      throw new Failure(
        `A foreign key of ${child} refers to the row (${orphan.join(', ')}) of ${name}, which the source does not have. Remove or repoint those rows first.`,
      );
  });
  const keyColumns = table?.keys.flatMap(({ parts }) => parts.map(({ column }) => column)) ?? [];
  const defaulted = (table?.columns ?? []).filter(
    (column) => !column.generated && ![...filled, ...keyColumns].includes(column.name),
  );
  const assignments = [...filled, ...defaulted.map((column) => column.name)].map(
    (column) => `o.${mysqlName(column)} = n.${mysqlName(column)}`,
  );
  return [
    ...refuseOrphans,
    run(`DELETE o FROM ${target} o WHERE ${goes}`),
    run(`UPDATE ${target} o JOIN ${staged} n ON ${isSame} SET ${assignments.join(', ')}`),
    run(`${insert} WHERE NOT EXISTS (SELECT 1 FROM ${target} o WHERE ${isSame})`),
  ];
}

async function readReferences(connection: MysqlConnection, table: string): Promise<Reference[]> {
  const rows = await connection.rows(
    `SELECT table_schema, table_name, constraint_name, column_name, referenced_column_name FROM information_schema.key_column_usage
     WHERE referenced_table_schema = DATABASE() AND referenced_table_name = ${mysqlText(table)} ORDER BY ordinal_position`,
  );
  const references = new Map<string, Reference>();
  for (const [schema = '', name = '', constraint = '', own = '', referenced = ''] of rows.map((row) =>
    row.map((value) => value ?? ''),
  )) {
    const child = `${mysqlName(schema)}.${mysqlName(name)}`;
    const reference = references.get(child + constraint) ?? { child, pairs: [] };
    reference.pairs.push({ own, referenced });
    // A table's references to itself go and come with its rows.
    if (name !== table || schema !== connection.address.database) references.set(child + constraint, reference);
  }
  return [...references.values()];
}
