import {
  CellStyleModule,
  ColumnApiModule,
  createGrid,
  InfiniteRowModelModule,
  RenderApiModule,
  ScrollApiModule,
  type ColumnState,
  type GridApi,
  type IGetRowsParams,
} from 'ag-grid-community';
import { FIRST_ROW_COUNT, type Cell, type PageRequest, type ResultColumn } from '../../../src/protocol/results';
import { styleNonce } from '../host';
import { ColumnBand } from './column-band';
import { ROW_NUMBER_COLUMN, rowNumberColumn, rowNumberWidth, valueColumns, widthToFit } from './columns';
import { editorTheme, ROW_HEIGHT } from './theme';

/** A browser can't lay out an element as tall as millions of rows, so the grid scrolls over this many at a time. */
export const WINDOW_ROWS = 250_000;

const MODULES = [InfiniteRowModelModule, CellStyleModule, ColumnApiModule, RenderApiModule, ScrollApiModule];

export interface RowSource {
  columns: ResultColumn[];
  firstRows: Cell[][];
  fetch(range: Omit<PageRequest, 'clip'>): Promise<Cell[][]>;
}

export interface GridCell {
  row: number;
  column: number;
}

export interface GridListener {
  onWindowChange(): void;
  /** A context menu is about to open, on a cell or beside them. */
  onMenu(cell: GridCell | undefined): void;
  onCopy(cell: GridCell): void;
  onError(error: unknown): void;
}

/** Where the user had got to, to bring a new grid of the same rows back there. */
export interface GridPosition {
  topRow: number;
  left: number;
  columns: ColumnState[];
}

/** A virtual grid over any number of rows, which may still be growing. Rows count from 0. */
export class RowGrid {
  private readonly api: GridApi<Cell[]>;
  private readonly band: ColumnBand;
  private firstRow = 0;
  /** A block was served before all its rows existed. */
  private hasShortBlock = false;

  constructor(
    private readonly element: HTMLElement,
    private readonly source: RowSource,
    private rowCount: number,
    private readonly listener: GridListener,
    position?: GridPosition,
  ) {
    this.band = new ColumnBand(source.columns.length);
    const numbers = { ...rowNumberColumn(() => this.firstRow), initialWidth: rowNumberWidth(this.window.end) };
    this.api = createGrid<Cell[]>(
      element,
      {
        theme: editorTheme,
        styleNonce: styleNonce(),
        rowHeight: ROW_HEIGHT,
        headerHeight: 38,
        columnDefs: [numbers, ...valueColumns(source.columns, source.firstRows)],
        defaultColDef: { sortable: false, suppressMovable: true, cellDataType: false, minWidth: 30 },
        rowModelType: 'infinite',
        cacheBlockSize: FIRST_ROW_COUNT,
        // Each is fetched again when the band moves.
        maxBlocksInCache: this.band.isPartial ? 3 : 20,
        infiniteInitialRowCount: this.window.end,
        rowBuffer: 4,
        animateRows: false,
        suppressOverlays: ['loading', 'noRows'],
        datasource: { getRows: (request) => void this.serve(request) },
        onVirtualColumnsChanged: () => this.moveBand(),
        // Before this, there is nothing to scroll.
        onFirstDataRendered: () => position && this.restore(position),
      },
      { modules: MODULES },
    );
    element.addEventListener('keydown', (event) => this.onKeyDown(event), { capture: true });
    element.addEventListener('contextmenu', (event) => listener.onMenu(this.cellOf(event)));
  }

  /** The rows that the scroll bar covers; `end` is not one of them. */
  get window(): { start: number; end: number } {
    return { start: this.firstRow, end: Math.min(this.firstRow + WINDOW_ROWS, this.rowCount) };
  }

  get position(): GridPosition {
    return {
      topRow: this.firstRow + Math.round(this.api.getVerticalPixelRange().top / ROW_HEIGHT),
      left: this.api.getHorizontalPixelRange().left,
      columns: this.api.getColumnState().map(({ colId, width }) => ({ colId, width })),
    };
  }

  grow(rowCount: number): void {
    const { end } = this.window;
    this.rowCount = rowCount;
    if (this.window.end === end) return;
    this.fitWindow();
    if (this.hasShortBlock) {
      this.hasShortBlock = false;
      this.api.refreshInfiniteCache();
    }
  }

  scrollTo(row: number, place: 'top' | 'middle'): void {
    if (row < 0 || row >= this.rowCount) return;
    const firstRow = row - (row % WINDOW_ROWS);
    if (firstRow !== this.firstRow) {
      this.firstRow = firstRow;
      this.fitWindow();
      this.api.purgeInfiniteCache();
      this.api.refreshCells({ columns: [ROW_NUMBER_COLUMN] });
      this.listener.onWindowChange();
    }
    this.api.ensureIndexVisible(row - firstRow, place);
  }

  /** Scrolls to a row and puts the keyboard there. */
  goTo(row: number): void {
    const column = this.api.getFocusedCell()?.column.getColId() ?? '0';
    this.scrollTo(row, 'middle');
    this.api.ensureColumnVisible(column);
    this.api.setFocusedCell(row - this.firstRow, column);
  }

  destroy(): void {
    this.api.destroy();
    this.element.remove();
  }

  private restore({ topRow, left, columns }: GridPosition): void {
    this.api.applyColumnState({ state: columns });
    this.scrollTo(topRow, 'top');
    const leftmost = this.api.getDisplayedCenterColumns().find((column) => (column.getLeft() ?? 0) >= left);
    if (leftmost) this.api.ensureColumnVisible(leftmost, 'start');
  }

  private fitWindow(): void {
    const { start, end } = this.window;
    this.api.setRowCount(end - start, true);
    this.api.setColumnWidths([{ key: ROW_NUMBER_COLUMN, newWidth: rowNumberWidth(end) }]);
  }

  private async serve(request: IGetRowsParams): Promise<void> {
    const { firstRow, source } = this;
    const offset = firstRow + request.startRow;
    const end = Math.max(offset, Math.min(firstRow + request.endRow, this.rowCount));
    if (end < firstRow + request.endRow) this.hasShortBlock = true;
    // Without an answer, the grid would count the request as open for ever.
    const drop = (): void => {
      if (!this.api.isDestroyed()) request.failCallback();
    };
    const isStale = (): boolean => this.api.isDestroyed() || firstRow !== this.firstRow;
    try {
      const isAtHand = end <= source.firstRows.length || end === offset;
      const rows = isAtHand ? source.firstRows.slice(offset, end) : await this.fetch(offset, end - offset);
      if (isStale()) {
        drop();
        return;
      }
      request.successCallback(rows, this.window.end - firstRow);
      if (!isAtHand) this.widenNumbers(rows);
    } catch (error) {
      if (!isStale()) this.listener.onError(error);
      drop();
    }
  }

  private async fetch(offset: number, limit: number): Promise<Cell[][]> {
    const { places } = this.band;
    return this.band.spread(await this.source.fetch({ offset, limit, columns: places }), places);
  }

  private moveBand(): void {
    const drawn = this.api.getAllDisplayedVirtualColumns().filter((column) => !column.isPinned());
    if (this.band.cover(drawn.map((column) => Number(column.getColId())))) this.api.refreshInfiniteCache();
  }

  /** Numbers tend to grow further down, and one that is cut short misleads. */
  private widenNumbers(rows: Cell[][]): void {
    const widths = this.source.columns.flatMap(({ numeric }, index) => {
      const key = String(index);
      const newWidth = numeric ? widthToFit(rows, index) : 0;
      return newWidth > (this.api.getColumn(key)?.getActualWidth() ?? 0) ? [{ key, newWidth }] : [];
    });
    if (widths.length > 0) this.api.setColumnWidths(widths);
  }

  private onKeyDown(event: KeyboardEvent): void {
    const cell = this.cellOf(event);
    if (!cell) return;
    const command = event.ctrlKey || event.metaKey;
    const target = this.rowBeyondWindow(event.key, command, cell.row);
    if (command && event.key === 'c') this.listener.onCopy(cell);
    else if (target !== undefined) this.goTo(target);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** The grid's own keys stop at the window's edges; these carry on through the whole result. */
  private rowBeyondWindow(key: string, command: boolean, row: number): number | undefined {
    const { start, end } = this.window;
    if (command && (key === 'Home' || key === 'ArrowUp') && start > 0) return 0;
    if (command && (key === 'End' || key === 'ArrowDown') && end < this.rowCount) return this.rowCount - 1;
    if ((key === 'ArrowUp' || key === 'PageUp') && row === start && start > 0) return row - 1;
    if ((key === 'ArrowDown' || key === 'PageDown') && row === end - 1 && end < this.rowCount) return end;
    return undefined;
  }

  private cellOf({ target }: Event): GridCell | undefined {
    const cell = target instanceof Element ? target.closest('.ag-cell:not(.row-number)') : null;
    const row = cell?.closest('[row-index]')?.getAttribute('row-index');
    return row ? { row: this.firstRow + Number(row), column: Number(cell?.getAttribute('col-id')) } : undefined;
  }
}
