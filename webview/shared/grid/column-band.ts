import type { Cell } from '../../../src/protocol/results';

/** On each side of what is drawn, so that a short scroll needs no fetch. */
const MARGIN = 30;
const FIRST_WIDTH = 100;

/** The columns that a wide result's rows are fetched with: those near the ones on screen. */
export class ColumnBand {
  readonly isPartial: boolean;
  private start = 0;
  private end: number;

  constructor(private readonly columnCount: number) {
    this.isPartial = columnCount > FIRST_WIDTH;
    this.end = Math.min(columnCount, FIRST_WIDTH);
  }

  get places(): number[] {
    return Array.from({ length: this.end - this.start }, (_, index) => this.start + index);
  }

  /** Moves the band if one of the columns lies outside it, and tells whether it did. */
  cover(columns: number[]): boolean {
    if (columns.every((column) => column >= this.start && column < this.end)) return false;
    this.start = Math.max(0, Math.min(...columns) - MARGIN);
    this.end = Math.min(this.columnCount, Math.max(...columns) + 1 + MARGIN);
    return true;
  }

  /** Puts fetched values at their columns' places. The others stay holes, which show as not yet arrived. */
  spread(rows: Cell[][], [first = 0]: number[]): Cell[][] {
    return first === 0 ? rows : rows.map((row) => new Array<Cell>(first).concat(row));
  }
}
