import type { ColDef, ICellRendererParams } from 'ag-grid-community';
import type { Cell, ResultColumn } from '../../../src/protocol/results';
import { formatCount } from '../../../src/protocol/wording';
import { ColumnHeader, renderCell } from './cells';

// Widths are estimated from the text, in the editor's fixed-width font: measuring would delay the first paint.
const CHARACTER_WIDTH = 7.3;
const PADDING = 20;
const MIN_CHARACTERS = 6;
const MAX_CHARACTERS = 48;
const MAX_TYPE_CHARACTERS = 24;

export const ROW_NUMBER_COLUMN = 'row-number';

export function rowNumberColumn(firstRow: () => number): ColDef<Cell[]> {
  return {
    colId: ROW_NUMBER_COLUMN,
    headerName: '',
    pinned: 'left',
    resizable: false,
    suppressNavigable: true,
    cellClass: 'row-number',
    valueGetter: ({ node }) => formatCount(firstRow() + (node?.rowIndex ?? 0) + 1),
  };
}

export function rowNumberWidth(lastRowNumber: number): number {
  return widthOf(Math.max(formatCount(lastRowNumber).length, 3));
}

/** A column's id is its place, since names may repeat. */
export function valueColumns(columns: ResultColumn[], firstRows: Cell[][]): ColDef<Cell[]>[] {
  return columns.map((column, index) => {
    const header = Math.max(MIN_CHARACTERS, column.name.length, Math.min(column.type.length, MAX_TYPE_CHARACTERS));
    return {
      colId: String(index),
      initialWidth: Math.max(widthOf(header), widthToFit(firstRows, index)),
      headerComponent: ColumnHeader,
      headerComponentParams: { result: column },
      headerClass: column.numeric ? 'numeric' : undefined,
      cellClass: column.numeric ? 'numeric' : undefined,
      valueGetter: ({ data }) => data?.[index],
      cellRenderer: ({ data }: ICellRendererParams<Cell[]>) => renderCell(data?.[index]),
    };
  });
}

export function widthToFit(rows: Cell[][], column: number): number {
  return widthOf(Math.max(0, ...rows.map((row) => lengthOf(row[column]))));
}

function lengthOf(cell: Cell | undefined): number {
  if (typeof cell !== 'string') return cell?.length ?? 0;
  // East Asian characters and emoji are about twice as wide.
  return cell.length > MAX_CHARACTERS ? cell.length : cell.replace(/[\u1100-\ud7ff]/g, '__').length;
}

function widthOf(characters: number): number {
  return Math.ceil(Math.min(characters, MAX_CHARACTERS) * CHARACTER_WIDTH) + PADDING;
}
