import { Failure } from '../../protocol/failure';
import type { Layout, SourceColumn } from '../../protocol/source';
import { quoteText } from '../sql/quote';
import type { FileColumn, FileSchema } from './parquet-schema';
import { describeColumns, type Query } from './query';

/** Unites schemas by column name. A file that lacks a column gives NULL, and no value changes to fit the common type. */
export async function mergeSchemas(
  query: Query,
  schemas: FileSchema[],
): Promise<{ columns: SourceColumn[]; layouts: Layout[] }> {
  const variants = new Map<string, Map<FileSchema, FileColumn>>();
  for (const schema of schemas) {
    for (const column of schema.columns) {
      const key = column.name.toLowerCase();
      variants.set(key, (variants.get(key) ?? new Map<FileSchema, FileColumn>()).set(schema, column));
    }
  }
  const columns: SourceColumn[] = [];
  for (const bySchema of variants.values()) {
    const found = [...bySchema.values()];
    const type = await commonType(query, bySchema);
    const guarded = found.some((column) => column.guarded === true || column.type !== type);
    columns.push({ name: found[0]?.name ?? '', type, ...(guarded && { guarded }) });
  }
  const layouts = schemas.map((schema) => ({
    options: schema.options,
    width: schema.columns.length,
    expressions: columns.map(({ name, type }) =>
      convert(variants.get(name.toLowerCase())?.get(schema), type, schema.example),
    ),
  }));
  return { columns, layouts };
}

async function commonType(query: Query, bySchema: Map<FileSchema, FileColumn>): Promise<string> {
  const types = [...new Set([...bySchema.values()].map(({ type }) => type))];
  if (types.length === 1) return types.join();
  try {
    const [common] = await describeColumns(
      query,
      types.map((type) => `SELECT NULL::${type} AS c`).join(' UNION ALL BY NAME '),
    );
    // DuckDB puts whole numbers with FLOAT, which holds only 7 of their digits.
    return common?.type === 'FLOAT' ? 'DOUBLE' : (common?.type ?? '');
  } catch {
    const found = [...bySchema].map(([{ example }, { name, type }]) => `${name} is ${type} in ${example}`);
    throw new Failure(`The files disagree on a column, and no type holds both: ${found.slice(0, 4).join(', ')}.`);
  }
}

function convert(column: FileColumn | undefined, type: string, example: string): string {
  if (!column || column.type === '"NULL"') return `NULL::${type}`;
  const { sql, name } = column;
  if (column.type === type) return sql;
  // Casts between text and bytes would read or write escapes.
  if (column.type === 'VARCHAR' && type === 'BLOB') return `encode(${sql})`;
  if (column.type === 'BLOB' && type === 'VARCHAR') return `decode(${sql})`;
  const problem = `Column ${name} is ${column.type} in files such as ${example} and must be ${type} to match the others, which would change the value `;
  const unchanged = `TRY_CAST(TRY_CAST(${sql} AS ${type}) AS ${column.type}) IS NOT DISTINCT FROM ${sql}`;
  return `CASE WHEN ${unchanged} THEN (${sql})::${type} ELSE error(${quoteText(problem)} || (${sql})::VARCHAR) END`;
}
