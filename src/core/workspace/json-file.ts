import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import type * as z from 'zod';
import { Failure } from '../../protocol/failure';

export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const { message } = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue) : issue;
    return issue.path.length > 0 ? `${issue.path.join('.')}: ${message}` : message;
  });
  throw new Failure(`${where}: ${problems.join('; ')}`);
}

/** Parses JSON with comments. An empty text is an empty object. */
export function parseJson(text: string, where: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value ?? {};
  const line = text.slice(0, first.offset).split('\n').length;
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new Failure(`${where}, line ${line}: ${problem}.`);
}
