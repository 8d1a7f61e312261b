import { Failure } from '../../../protocol/failure';
import type { MysqlConnection } from '../../mysql/connection';
import { mysqlName } from '../../mysql/quote';
import { findNamed, sameName } from '../mapping';
import type { Design } from './design';
import { readReferences, type Reference } from './references';
import { insertFrom } from './stand-in';

/** In these statements, `o` is a row of the target and `n` a staged one. */
const old = (column: string): string => `o.${mysqlName(column)}`;
const staged = (column: string): string => `n.${mysqlName(column)}`;

/** Gives a table the staged rows while it keeps its triggers and foreign keys. It runs within a transaction. */
export async function refill(connection: MysqlConnection, design: Design, staging: string): Promise<void> {
  const { name, table, fields } = design;
  if (!design.transactional) {
    throw new Failure(
      `${name} can't roll back, and has or may have triggers or constraints that a swap would lose, so it can't be replaced safely.`,
    );
  }
  const target = mysqlName(name);
  const filled = fields.map((field) => field.target);
  const insert = (valueOf: typeof staged): string => insertFrom(design, valueOf, `${staging} n`);
  const references = await readReferences(connection, name);
  if (references.length === 0) {
    for (const sql of [`DELETE FROM ${target}`, insert(staged)]) await connection.execute(sql);
    return;
  }

  // Deleting every row would cascade into the other tables, or be refused. So a row that stays is updated in place.
  const isSame = identityOf(design, references)
    .map((column) => `${old(column)} = ${staged(column)}`)
    .join(' AND ');
  const goes = `NOT EXISTS (SELECT 1 FROM ${staging} n WHERE ${isSame})`;
  for (const reference of references) if (!reference.isSelf) await refuseOrphans(connection, name, reference, goes);

  const keyColumns = table?.keys.flatMap(({ parts }) => parts.map(({ column }) => column)) ?? [];
  // No staged row has been through the insert trigger, so a row that stays keeps what that may have given it.
  const defaulted = (table && !table.hasFillingTrigger ? table.columns : [])
    .filter((column) => !column.generated && ![...filled, ...keyColumns].some((other) => sameName(other, column.name)))
    .map((column) => column.name);
  const assign = (columns: string[], valueOf: typeof staged): string =>
    columns.map((column) => `${old(column)} = ${valueOf(column)}`).join(', ');
  const update = (valueOf: typeof staged): string =>
    `UPDATE ${target} o JOIN ${staging} n ON ${isSame} SET ${assign([...filled, ...defaulted], valueOf)}`;

  // Keys are checked row by row, so the table's references to itself are undone until all of its rows are in place.
  const links = selfLinks(design, references);
  const lost = links.find((link) => !filled.some((column) => sameName(column, link.name)));
  if (lost && table?.hasFillingTrigger) {
    throw new Failure(
      `${name} refers to itself by ${lost.name}, which no field fills and a trigger may, so its rows can't be replaced.`,
    );
  }
  const unlinked = (valueOf: typeof staged) => (column: string) => {
    const link = findNamed(links, column);
    return link?.nullable ? 'NULL' : valueOf(link?.referenced ?? column);
  };
  const linked = links.map((link) => link.name);
  const statements = [
    links.length > 0 && `UPDATE ${target} o SET ${assign(linked, unlinked(old))}`,
    `DELETE o FROM ${target} o WHERE ${goes}`,
    update(unlinked(staged)),
    `${insert(unlinked(staged))} WHERE NOT EXISTS (SELECT 1 FROM ${target} o WHERE ${isSame})`,
    links.length > 0 && update(staged),
  ];
  for (const sql of statements) if (sql) await connection.execute(sql);
}

/** The columns by which an old row and a new one are the same: those that are referred to, and a whole unique key. */
function identityOf({ name, fields, keys, rowKey }: Design, references: Reference[]): string[] {
  const referenced = references.flatMap(({ pairs }) => pairs.map((pair) => pair.referenced));
  const fieldFor = (column: string): Design['fields'][number] | undefined =>
    fields.find(({ target }) => sameName(target, column));
  const refuse = (columns: string[], why: string): never => {
    throw new Failure(
      `A foreign key refers to ${name} by ${columns.join(', ')}, ${why}, so its rows can't be replaced.`,
    );
  };
  const unfilled = referenced.filter((column) => !fieldFor(column));
  if (unfilled.length > 0) refuse(unfilled, 'which no field fills');
  const nullable = referenced.filter((column) => fieldFor(column)?.column.nullable);
  if (nullable.length > 0 && references.some(({ isSelf }) => isSelf)) refuse(nullable, 'which may be NULL');
  const isUnique = keys.some(({ parts }) =>
    parts.every(({ column }) => referenced.some((other) => sameName(other, column))),
  );
  const key = isUnique ? [] : (rowKey?.parts.map(({ column }) => column) ?? refuse(referenced, 'which is not unique'));
  return [...new Set([...referenced, ...key])];
}

/** A link is undone by NULL where it may be, and else by pointing the row to itself. */
function selfLinks(
  { table }: Design,
  references: Reference[],
): { name: string; referenced: string; nullable: boolean }[] {
  return references
    .flatMap(({ isSelf, pairs }) => (isSelf ? pairs : []))
    .filter(({ own, referenced }) => !sameName(own, referenced))
    .map(({ own, referenced }) => ({
      name: own,
      referenced,
      nullable: findNamed(table?.columns ?? [], own)?.nullable ?? false,
    }));
}

async function refuseOrphans(
  connection: MysqlConnection,
  name: string,
  { child, pairs }: Reference,
  goes: string,
): Promise<void> {
  const refers = pairs.map(({ own, referenced }) => `c.${mysqlName(own)} = ${old(referenced)}`).join(' AND ');
  const key = pairs.map(({ referenced }) => old(referenced)).join(', ');
  // With the rows that go locked first, no child can be added to one between the check and the delete.
  await connection.execute(`SELECT COUNT(*) FROM ${mysqlName(name)} o WHERE ${goes} FOR UPDATE`);
  const [orphan] = await connection.rows(
    `SELECT ${key} FROM ${mysqlName(name)} o JOIN ${child} c ON ${refers} WHERE ${goes} LIMIT 1 LOCK IN SHARE MODE`,
  );
  if (!orphan) return;
  throw new Failure(
    `A foreign key of ${child} refers to the row (${orphan.join(', ')}) of ${name}, which the source does not have. Remove or repoint those rows first.`,
  );
}
