import type { IHeaderComp, IHeaderParams } from 'ag-grid-community';
import type { Cell, ResultColumn } from '../../../src/protocol/results';
import { countOf } from '../../../src/protocol/wording';
import { visibleText } from './visible-text';

// Values and names reach the page through text nodes only, never as markup.

/** `undefined` is a cell whose row has not arrived. */
export function renderCell(cell: Cell | undefined): HTMLElement {
  if (cell === undefined) return span('', '');
  if (cell === null) return span('null', 'NULL');
  if (cell === '') return Object.assign(span('sign', '∅'), { title: 'Empty text' });
  if (typeof cell === 'string') return Object.assign(textSpan('', cell), { title: cell });
  const element = textSpan('', cell.start);
  element.append(span('sign', '…'));
  element.title = `${cell.start}…\n\n${countOf(cell.length, 'character')}. Copy the cell to get them all.`;
  return element;
}

export class ColumnHeader implements IHeaderComp {
  private readonly element = span('column-header', '');

  init({ result }: IHeaderParams & { result: ResultColumn }): void {
    this.element.title = `${result.name}\n${result.type}`;
    this.element.append(textSpan('column-name', result.name), span('column-type', result.type));
  }

  getGui(): HTMLElement {
    return this.element;
  }

  refresh(): boolean {
    return false;
  }
}

function textSpan(className: string, value: string): HTMLElement {
  const element = span(className, '');
  element.append(...visibleText(value).map(({ text, isSign }) => (isSign ? span('sign', text) : text)));
  return element;
}

function span(className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement('span'), { className, textContent });
}
