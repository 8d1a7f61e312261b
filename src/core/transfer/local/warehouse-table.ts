import { Failure } from '../../../protocol/failure';
import type { ParquetSource, Piece } from '../../../protocol/source';
import { scanSql } from '../../sources/parquet-scan';
import type { Query } from '../../sources/query';
import { quoteName, quoteText } from '../../sql/quote';
import type { Transfer } from '../context';
import { fieldsNamed, findNamed, unknownColumns, type Field } from '../mapping';
import { describeRow, shownValue } from '../rows';
import { listedNames } from '../spec';

export interface WarehouseField extends Field {
  type: string;
  change?: 'create' | 'add' | 'widen';
}

/** A warehouse table as it is, and as the transfer needs it. */
export class WarehouseTable {
  private constructor(
    readonly sql: string,
    readonly exists: boolean,
    readonly isEmpty: boolean,
    readonly fields: WarehouseField[],
    /** The fields of the primary key, if the transfer fills it. */
    readonly key: WarehouseField[],
  ) {}

  static async read(query: Query, transfer: Transfer, name: string): Promise<WarehouseTable> {
    const { spec, fields } = transfer;
    const sql = `warehouse.main.${quoteName(name)}`;
    const listed = await query(
      `SELECT 1 FROM duckdb_columns() WHERE (database_name, schema_name, lower(table_name)) = ('warehouse', 'main', lower(${quoteText(name)})) LIMIT 1`,
    );
    const exists = listed.length > 0;
    const described = exists ? await query(`DESCRIBE ${sql}`) : [];
    const columns = described.map(([column, type, , key]) => ({
      name: column ?? '',
      type: type ?? '',
      inKey: key === 'PRI',
    }));
    transfer.preview({ target: { columns } });
    const unknown = fields.filter(({ target }) => !findNamed(columns, target));
    if (exists && unknown.length > 0 && !spec.evolve) throw unknownColumns(unknown, name, columns);
    const planned = fields.map((field): WarehouseField => {
      const column = findNamed(columns, field.target);
      return column
        ? { ...field, target: column.name, type: column.type }
        : { ...field, type: field.source.type, change: exists ? 'add' : 'create' };
    });
    const primary = columns.filter(({ inKey }) => inKey).map((column) => column.name);
    const keyNames = exists
      ? primary.every((column) => planned.some(({ target }) => target === column))
        ? primary
        : []
      : listedNames(spec.key);
    const isEmpty = !exists || (await query(`SELECT 1 FROM ${sql} LIMIT 1`)).length === 0;
    return new WarehouseTable(sql, exists, isEmpty, planned, fieldsNamed(planned, keyNames, 'The key'));
  }

  /** A field's value in its column's type. */
  valueOf({ sql, type }: WarehouseField): string {
    return `TRY_CAST(${sql} AS ${type})`;
  }

  /** Refuses a value that would not cast back to itself, unless `evolve` lets its column take the source's type. */
  async checkValues(query: Query, { source, spec }: Transfer, pieces: Piece[]): Promise<void> {
    for (const field of this.fields.filter(({ type, source }) => type !== source.type)) {
      const found = await firstChanged(query, source, pieces, field);
      if (!found) continue;
      const column = quoteName(field.target);
      const oldValuesFit = `SELECT 1 FROM ${this.sql} WHERE ${changes(column, field.type, field.source.type)} LIMIT 1`;
      if (!spec.evolve || (await query(oldValuesFit)).length > 0) {
        throw new Failure(
          `Column ${field.target} (${field.type}) would change ${found}, so nothing was written. Widen the column, as --evolve does.`,
        );
      }
      Object.assign(field, { type: field.source.type, change: 'widen' });
    }
    if (this.key.length === 0) return;
    const key = `(${this.key.map((field) => this.valueOf(field)).join(', ')})`;
    const [[value, file, row] = []] = await query(
      `SELECT ${shownValue(key)}, max((file_at, row_at))[1], max((file_at, row_at))[2] FROM ${scanSql(source, pieces)} GROUP BY ${key} HAVING count(*) > 1 LIMIT 1`,
    );
    if (value)
      throw new Failure(
        `The source has the duplicate key ${value}, in ${describeRow(source, file, row)}. Nothing was written.`,
      );
  }

  /** The statements that make the table ready. */
  ddl(): string[] {
    const define = ({ target, type }: WarehouseField): string => `${quoteName(target)} ${type}`;
    const key =
      this.key.length > 0 ? [`PRIMARY KEY (${this.key.map(({ target }) => quoteName(target)).join(', ')})`] : [];
    if (!this.exists) return [`CREATE TABLE ${this.sql} (${[...this.fields.map(define), ...key].join(', ')})`];
    return this.fields.flatMap((field) => {
      if (field.change === 'widen')
        return [`ALTER TABLE ${this.sql} ALTER ${quoteName(field.target)} TYPE ${field.type}`];
      return field.change ? [`ALTER TABLE ${this.sql} ADD COLUMN ${define(field)}`] : [];
    });
  }
}

function changes(value: string, from: string, to: string): string {
  return `TRY_CAST(TRY_CAST(${value} AS ${to}) AS ${from}) IS DISTINCT FROM ${value}`;
}

async function firstChanged(
  query: Query,
  source: ParquetSource,
  pieces: Piece[],
  field: WarehouseField,
): Promise<string | undefined> {
  const [found] = await query(
    `SELECT ${shownValue(field.sql)}, file_at, row_at FROM ${scanSql(source, pieces)} WHERE ${changes(field.sql, field.source.type, field.type)} LIMIT 1`,
  );
  return found && `${found[0] ?? ''} in ${describeRow(source, found[1], found[2])}`;
}
