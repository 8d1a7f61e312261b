import { applyEdits, createScanner, findNodeAtLocation, modify, parseTree, type Node } from 'jsonc-parser';

export interface Indentation {
  insertSpaces: boolean;
  tabSize: number;
}

/** Sets a key of a JSON text, or removes it if there is no value. Comments stay. */
export function setInJson(text: string, path: string[], value: unknown, formattingOptions: Indentation): string {
  if (value !== undefined) return applyEdits(text, modify(text, path, value, { formattingOptions }));
  const root = parseTree(text);
  const property = root && findNodeAtLocation(root, path)?.parent;
  return property ? removeProperty(text, property) : text;
}

/** The library's own removal takes the neighbouring comments along. */
function removeProperty(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const rest = cut(ownComma === undefined ? text : cut(text, ownComma, 1), property.offset, property.length);
  const lastComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return lastComma === undefined ? rest : cut(rest, lastComma, 1);
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** A line that is left blank goes too. */
function cut(text: string, offset: number, length: number): string {
  const [before, after] = [text.slice(0, offset), text.slice(offset + length)];
  const lineStart = before.lastIndexOf('\n') + 1;
  const [blankRest] = /^[ \t]*\r?\n/.exec(after) ?? [];
  const isBlank = blankRest !== undefined && before.slice(lineStart).trim() === '';
  return isBlank ? before.slice(0, lineStart) + after.slice(blankRest.length) : before + after;
}
