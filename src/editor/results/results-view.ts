import * as vscode from 'vscode';
import type { Result } from '../../core/sql/result';
import type { ResultsHost, ResultsPage, TabsUpdate } from '../../protocol/results-page';
import { reportingErrors } from '../shared/notify';
import { openPage, type OpenPage } from '../shared/page';
import type { ScriptRun } from '../sql/script-run';
import { copyCell } from './copy-cell';
import type { ResultTabs } from './result-tabs';

export const RESULTS_VIEW = 'lakedeck.results';

/** One quick statement's updates go out without waiting. In a long script they merge, or the page would fall behind. */
const MAX_UNANSWERED = 3;

/** Keeps the results page in step with the tabs, sending only what has changed. */
export class ResultsView implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  /** Set once the page is ready for updates. */
  private page?: OpenPage<ResultsPage>;
  private readonly unsent = new Set<number>();
  private readonly unanswered = new Set<TabsUpdate>();
  private isBehind = false;
  private previewed?: Result;
  private sending?: NodeJS.Immediate;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly tabs: ResultTabs,
  ) {
    tabs.onDidChange((ids) => this.sendSoon(ids));
  }

  /** Shows a run's statements, and leaves the focus in the editor. */
  show(script: ScriptRun): void {
    this.tabs.add(script);
    if (!this.view) void vscode.commands.executeCommand(`${RESULTS_VIEW}.focus`, { preserveFocus: true });
    else if (!this.view.visible) this.view.show(true);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const { tabs } = this;
    const host: ResultsHost = {
      ready: () => {
        this.page = page;
        this.previewed = undefined;
        this.unsent.clear();
        this.unanswered.clear();
        this.sendSoon(tabs.ids);
      },
      select: (tab) => tabs.select(tab),
      page: (tab, request) => tabs.page(tab, request),
      copyCell: (cell) => copyCell(tabs, cell),
      cancel: (tab) => tabs.placeOf(tab)?.script.cancel(),
      reveal: async (tab) => {
        const place = tabs.placeOf(tab);
        await place?.script.reveal(place.index);
      },
    };
    const page = openPage<ResultsPage>(view.webview, this.extensionUri, 'results', host);
    this.view = view;
    view.onDidDispose(() => {
      page.dispose();
      if (this.view === view) this.view = this.page = undefined;
    });
  }

  private sendSoon(ids: number[]): void {
    if (!this.page) return;
    for (const id of ids) this.unsent.add(id);
    this.sending ??= setImmediate(() => {
      this.sending = undefined;
      void reportingErrors(() => this.send());
    });
  }

  private async send(): Promise<void> {
    this.isBehind = this.unanswered.size >= MAX_UNANSWERED;
    if (this.isBehind) return;
    const update = this.takeUpdate();
    this.unanswered.add(update);
    try {
      await this.page?.remote.update(update);
    } finally {
      this.onAnswer(update);
    }
  }

  private onAnswer(update: TabsUpdate): void {
    this.unanswered.delete(update);
    if (this.isBehind) this.sendSoon([]);
  }

  private takeUpdate(): TabsUpdate {
    const { selected } = this.tabs;
    const update: TabsUpdate = { removed: [], changed: [], selected };
    for (const id of this.unsent) {
      const tab = this.tabs.describe(id);
      if (tab) update.changed.push(tab);
      else update.removed.push(id);
    }
    this.unsent.clear();
    const result = selected === undefined ? undefined : this.tabs.resultOf(selected);
    if (result !== this.previewed) {
      update.dropsRows = this.previewed !== undefined;
      if (result && selected !== undefined)
        update.preview = { tab: selected, columns: result.columns, firstRows: result.firstRows };
      this.previewed = result;
    }
    return update;
  }
}
