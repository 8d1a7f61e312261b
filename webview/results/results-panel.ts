import { html, nothing, render, type TemplateResult } from 'lit';
import { messageOf } from '../../src/protocol/failure';
import type { ResultPreview, ResultsHost, ResultTab, TabsUpdate } from '../../src/protocol/results-page';
import type { Remote } from '../../src/protocol/rpc';
import { element } from '../shared/element';
import { RowGrid, type GridPosition } from '../shared/grid/row-grid';
import { errorBanner, outcome, welcome } from './messages';
import { statusBar } from './status-bar';
import { revealSelectedTab, tabStrip } from './tab-strip';

const CLOCK_MS = 200;

/** The whole page: the tabs, the selected tab's grid or message, and its status. */
export class ResultsPanel {
  private readonly tabs = new Map<number, ResultTab & { receivedAt: number }>();
  private readonly positions = new Map<number, GridPosition>();
  private readonly gridHolder = element('div', 'grid-holder');
  private selected?: number;
  private grid?: RowGrid;
  /** Why the selected tab's rows could not be fetched or copied. */
  private problem?: string;
  private clock?: number;

  constructor(
    private readonly container: HTMLElement,
    private readonly host: Remote<ResultsHost>,
  ) {}

  update({ removed, changed, selected, dropsRows, preview }: TabsUpdate): void {
    for (const id of removed) {
      this.tabs.delete(id);
      this.positions.delete(id);
    }
    for (const tab of changed) this.tabs.set(tab.id, { ...tab, receivedAt: performance.now() });
    const moved = selected !== this.selected;
    if (moved || dropsRows) this.closeGrid();
    if (dropsRows && !moved && selected !== undefined) this.positions.delete(selected);
    this.selected = selected;

    const rowCount = this.selectedTab()?.rowCount ?? 0;
    this.grid?.grow(rowCount);
    if (preview) this.openGrid(preview, rowCount);
    this.render();
    if (moved) revealSelectedTab(this.container);
  }

  /** With its time brought up to date, since a busy statement sends no reports. */
  private selectedTab(): ResultTab | undefined {
    const tab = this.selected === undefined ? undefined : this.tabs.get(this.selected);
    return tab?.status === 'running' ? { ...tab, elapsedMs: tab.elapsedMs + performance.now() - tab.receivedAt } : tab;
  }

  private openGrid({ tab, columns, firstRows }: ResultPreview, rowCount: number): void {
    // The grid sizes itself to its holder, which must be laid out first.
    this.render(true);
    const gridElement = this.gridHolder.appendChild(element('div', 'grid'));
    const onError = (error: unknown): void => {
      if (this.selected !== tab) return;
      this.problem = messageOf(error);
      this.render();
    };
    this.grid = new RowGrid(
      gridElement,
      { columns, firstRows, fetch: (range) => this.host.page(tab, { ...range, clip: true }) },
      rowCount,
      {
        onWindowChange: () => this.render(),
        onMenu: (cell) => {
          // The editor builds the context menu from this, and hands it to the chosen command.
          const context = { webviewSection: cell && 'cell', preventDefaultContextMenuItems: true, tab, ...cell };
          gridElement.dataset.vscodeContext = JSON.stringify(context);
        },
        onCopy: (cell) => void this.host.copyCell({ tab, ...cell }).catch(onError),
        onError,
      },
      this.positions.get(tab),
    );
  }

  private closeGrid(): void {
    const { grid, selected } = this;
    if (grid && selected !== undefined && this.tabs.has(selected)) this.positions.set(selected, grid.position);
    grid?.destroy();
    this.grid = this.problem = undefined;
  }

  private render(hasGrid = this.grid !== undefined): void {
    const tab = this.selectedTab();
    render(tab ? this.page(tab, hasGrid) : welcome(), this.container);
    clearTimeout(this.clock);
    if (tab?.status === 'running') this.clock = setTimeout(() => this.render(), CLOCK_MS);
  }

  private page(tab: ResultTab, hasGrid: boolean): TemplateResult {
    const error = tab.error ?? tab.stopReason ?? this.problem;
    const reveal = (): void => void this.host.reveal(tab.id);
    const cancel = (): void => void this.host.cancel(tab.id);
    return html`
      ${tabStrip([...this.tabs.values()], tab.id, (id) => void this.host.select(id))}
      <main role="tabpanel" aria-label="Statement ${tab.number}">
        ${error === undefined ? nothing : errorBanner(error, tab.error === undefined ? undefined : reveal)}
        ${hasGrid ? this.gridHolder : outcome(tab)}
      </main>
      ${statusBar(tab, this.grid, { reveal, cancel })}
    `;
  }
}
