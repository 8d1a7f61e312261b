import { basename } from 'node:path';
import { Failure, detailsOf, messageOf } from '../../protocol/failure';
import { locate } from '../sources/listing';
import { absolutePath, namesDataFiles, readablePath } from '../sources/locations';
import type { Sources } from '../sources/sources';
import { findPathLiterals, storesQuery, type PathLiteral } from './path-literals';
import { quoteName, quoteText } from './quote';

export interface ResolvedSql {
  sql: string;
  /** The place in the user's statement of a span in `sql`. */
  originalSpan(start: number, end: number): { start: number; end: number };
}

/**
 * Makes a statement's paths absolute, and reads each `FROM 'path'` through the source module.
 * A relative path starts in the first of `folders`, or, for reading, in the first where it exists.
 */
export async function resolvePaths(
  original: string,
  folders: [string, ...string[]],
  sources: Sources,
): Promise<ResolvedSql> {
  const replacementOf = async ({ path, use, aliased }: PathLiteral): Promise<string | undefined> => {
    if (use === 'write') return quoteText(absolutePath(path, folders[0]));
    const location = await locate(path, folders);
    if (use === 'read') return quoteText(readablePath(location));
    if (!namesDataFiles(path, location, original.includes(quoteText(path)))) return undefined;
    const relation = await sources.relation(location, { live: storesQuery(original) });
    if (use === 'described') return `FROM ${relation}`;
    return aliased ? relation : `${relation} AS ${quoteName(basename(path).split('.').find(Boolean) ?? 'files')}`;
  };

  const edits: { literal: PathLiteral; start: number; end: number }[] = [];
  let sql = '';
  let copied = 0;
  for (const literal of findPathLiterals(original)) {
    const replacement = await replacementOf(literal).catch((error: unknown) => {
      throw new Failure(messageOf(error), { ...detailsOf(error), span: { start: literal.start, end: literal.end } });
    });
    if (replacement === undefined) continue;
    sql += `${original.slice(copied, literal.start)} `;
    edits.push({ literal, start: sql.length, end: sql.length + replacement.length + 1 });
    sql += `${replacement} `;
    copied = literal.end;
  }

  const originalOffset = (offset: number, side: 'start' | 'end'): number => {
    const edit = edits.findLast(({ start }) => start <= offset);
    if (!edit) return offset;
    return offset < edit.end ? edit.literal[side] : edit.literal.end + offset - edit.end;
  };
  return {
    sql: sql + original.slice(copied),
    originalSpan: (start, end) => ({ start: originalOffset(start, 'start'), end: originalOffset(end, 'end') }),
  };
}
