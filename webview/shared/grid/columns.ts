import type { ColDef, ICellRendererParams } from 'ag-grid-community';
import type { Cell, ResultColumn } from '../../../src/protocol/results';
import { formatCount } from '../../../src/protocol/wording';
import { ColumnHeader, renderCell } from './cells';

// Widths are estimated from the first rows, in the editor's fixed-width font: measuring would delay the first paint.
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
    const longest = Math.max(
      MIN_CHARACTERS,
      column.name.length,
      Math.min(column.type.length, MAX_TYPE_CHARACTERS),
      // Numbers tend to grow further down.
      ...firstRows.map((row) => lengthOf(row[index]) + (column.numeric ? 3 : 0)),
    );
    return {
      colId: String(index),
      initialWidth: widthOf(Math.min(longest, MAX_CHARACTERS)),
      headerComponent: ColumnHeader,
      headerComponentParams: { result: column },
      headerClass: column.numeric ? 'numeric' : undefined,
      cellClass: column.numeric ? 'numeric' : undefined,
      valueGetter: ({ data }) => data?.[index],
      cellRenderer: ({ data }: ICellRendererParams<Cell[]>) => renderCell(data?.[index]),
    };
  });
}

function lengthOf(cell: Cell | undefined): number {
  if (typeof cell !== 'string') return cell?.length ?? 0;
  // East Asian characters and emoji are about twice as wide.
  return cell.length > MAX_CHARACTERS ? cell.length : cell.replace(/[\u1100-\ud7ff]/g, '__').length;
}

function widthOf(characters: number): number {
  return Math.ceil(characters * CHARACTER_WIDTH) + PADDING;
}
