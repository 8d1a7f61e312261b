import { html, nothing, type TemplateResult } from 'lit';
import { isUnfinished, type ResultTab } from '../../src/protocol/results-page';
import { countOf, formatCount, formatDuration } from '../../src/protocol/wording';
import { button, commandField, iconButton } from '../shared/controls';
import { WINDOW_ROWS, type RowGrid } from '../shared/grid/row-grid';

export interface StatusActions {
  reveal: () => void;
  cancel: () => void;
}

export function statusBar(tab: ResultTab, grid: RowGrid | undefined, actions: StatusActions): TemplateResult {
  const busy = isUnfinished(tab.status);
  return html`
    <footer>
      ${busy ? button('Cancel', actions.cancel) : nothing}
      <span class="summary" role="status" aria-busy=${busy}>${summary(tab, grid !== undefined)}</span>
      <button class="link" title="Show the statement" @click=${actions.reveal}>${tab.origin}</button>
      <span class="navigation">${grid && tab.rowCount > 1 ? navigation(grid, tab.rowCount) : nothing}</span>
    </footer>
  `;
}

function summary({ status, rowCount, elapsedMs }: ResultTab, hasRows: boolean): string {
  const rows = countOf(rowCount, 'row');
  const time = formatDuration(elapsedMs);
  switch (status) {
    case 'queued':
      return 'Queued';
    case 'skipped':
      return 'Not run';
    case 'running':
      return `${hasRows ? `${rows} so far` : 'Running'} · ${time}`;
    case 'completed':
      return `${hasRows ? rows : 'Done'} · ${time}`;
    case 'cancelled':
    case 'failed':
      return `${status === 'failed' ? 'Failed' : 'Cancelled'}${hasRows ? ` after ${rows}` : ''} · ${time}`;
  }
}

function navigation(grid: RowGrid, rowCount: number): TemplateResult {
  const goToRow = (text: string): boolean => {
    const digits = text.replace(/[\s,_]/g, '');
    if (!/^\d+$/.test(digits)) return false;
    grid.goTo(Math.min(Math.max(Number(digits), 1), rowCount) - 1);
    return true;
  };
  return html`${rowCount > WINDOW_ROWS ? pager(grid, rowCount) : nothing}${commandField('Go to row', goToRow)}`;
}

function pager(grid: RowGrid, rowCount: number): TemplateResult {
  const { start, end } = grid.window;
  return html`
    ${iconButton('chevron-left', 'Earlier rows', () => grid.scrollTo(start - WINDOW_ROWS, 'top'), start === 0)}
    <span class="quiet">Rows ${formatCount(start + 1)}–${formatCount(end)}</span>
    ${iconButton('chevron-right', 'Later rows', () => grid.scrollTo(end, 'top'), end === rowCount)}
  `;
}
