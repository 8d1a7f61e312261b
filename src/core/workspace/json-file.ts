import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import type * as z from 'zod';
import { Failure } from '../../protocol/failure';

export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Failure(`${where}: ${result.error.issues.map(messageOfIssue).join('; ')}`);
}

export function messageOfIssue(issue: z.core.$ZodIssue): string {
  const { message } = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue) : issue;
  return issue.path.length > 0 ? `${issue.path.join('.')}: ${message}` : message;
}

/** Parses JSON with comments. An empty text is an empty object. */
export function parseJson(text: string, where: string): unknown {
  const { value, mistake } = parseLeniently(text);
  if (!mistake) return value;
  throw new Failure(`${where}, line ${text.slice(0, mistake.offset).split('\n').length}: ${mistake.message}.`);
}

/** What can be read of a text, and its first mistake of syntax. */
export function parseLeniently(text: string): { value: unknown; mistake?: ParseError & { message: string } } {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (!first) return { value };
  const message = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return { value, mistake: { ...first, message } };
}
