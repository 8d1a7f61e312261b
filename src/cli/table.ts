import { output, printable } from './terminal';

/** A longer value is printed whole, but does not widen its column. */
const MAX_PADDING = 80;

export interface TextTable {
  heading: string;
  lines(rows: string[][]): string;
}

/** Sizes columns by the heading's rows and a sample of the others. */
export async function layOutTable(heading: string[][], sample: string[][], alignsRight: boolean[]): Promise<TextTable> {
  const { default: stringWidth } = await import('string-width');
  const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));
  const widths = alignsRight.map((_, place) =>
    [...heading, ...sample].reduce(
      (widest, row) => Math.max(widest, Math.min(MAX_PADDING, widthOf(printable(row[place] ?? '')))),
      0,
    ),
  );
  const line = (row: string[]): string => {
    const cells = row.map(printable).map((text, place) => {
      const padding = ' '.repeat(Math.max(0, (widths[place] ?? 0) - widthOf(text)));
      return alignsRight[place] ? padding + text : place < row.length - 1 ? text + padding : text;
    });
    return `${cells.join('  ')}\n`;
  };
  const lines = (rows: string[][]): string => rows.map(line).join('');
  return { heading: lines([...heading, widths.map((width) => '─'.repeat(width))]), lines };
}

/** Prints records under their keys. A column of figures is aligned right. */
export async function printRecords(records: Record<string, string>[]): Promise<void> {
  const names = Object.keys(records[0] ?? {});
  const rows = records.map((record) => Object.values(record));
  const table = await layOutTable(
    [names],
    rows,
    names.map((name) => records.every((record) => /^(\$?\d|$)/.test(record[name] ?? ''))),
  );
  if (records.length > 0) await output(table.heading + table.lines(rows));
}
