import type { IHeaderComp, IHeaderParams } from 'ag-grid-community';
import type { Cell, ResultColumn } from '../../../src/protocol/results';
import { countOf } from '../../../src/protocol/wording';
import { element } from '../element';
import { visibleText } from './visible-text';

// Values and names reach the page through text nodes only, never as markup.

/** `undefined` is a cell whose row has not arrived. */
export function renderCell(cell: Cell | undefined): HTMLElement {
  if (cell === undefined) return element('span', '');
  if (cell === null) return element('span', 'null', 'NULL');
  if (cell === '') return Object.assign(element('span', 'sign', '∅'), { title: 'Empty text' });
  if (typeof cell === 'string') return Object.assign(textSpan('', cell), { title: cell });
  const text = textSpan('', cell.start);
  text.append(element('span', 'sign', '…'));
  text.title = `${cell.start}…\n\n${countOf(cell.length, 'character')}. Copy the cell to get them all.`;
  return text;
}

export class ColumnHeader implements IHeaderComp {
  private readonly gui = element('span', 'column-header');

  init({ result }: IHeaderParams & { result: ResultColumn }): void {
    this.gui.title = `${result.name}\n${result.type}`;
    this.gui.append(textSpan('column-name', result.name), element('span', 'column-type', result.type));
  }

  getGui(): HTMLElement {
    return this.gui;
  }

  refresh(): boolean {
    return false;
  }
}

function textSpan(className: string, value: string): HTMLElement {
  const text = element('span', className);
  text.append(...visibleText(value).map((piece) => (piece.isSign ? element('span', 'sign', piece.text) : piece.text)));
  return text;
}
