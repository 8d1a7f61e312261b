import * as vscode from 'vscode';
import { UsageHistory } from '../../core/usage/history';
import type { Workbench } from '../../core/workbench';
import type { Config } from '../../core/workspace/config';
import { DASHBOARD_ACTIONS, type DashboardHost, type DashboardPage, type Range } from '../../protocol/dashboard-page';
import type { LiveConfig } from '../engines/live-config';
import { openPage, type OpenPage } from '../shared/page';
import { Poller } from '../shared/poller';
import { figuresOf } from './figures';

const POLL_MS = 1000;

/** The tab that feeds the workspace's engine logs to the dashboard page. It reads nothing while it is hidden. */
export class Dashboard {
  private readonly panel = vscode.window.createWebviewPanel('lakedeck.dashboard', 'Engines', vscode.ViewColumn.Active, {
    retainContextWhenHidden: true,
  });
  private readonly page: OpenPage<DashboardPage>;
  private readonly poller = new Poller(POLL_MS, () => this.feed());
  private priced?: { config: Config; history: UsageHistory };
  private engine?: string;
  private range: Range = '5 minutes';
  private isReady = false;

  constructor(
    extensionUri: vscode.Uri,
    private readonly workbench: Workbench,
    private readonly config: LiveConfig,
    onClose: () => void,
  ) {
    const host: DashboardHost = {
      ready: () => {
        this.isReady = true;
        this.catchUp();
      },
      choose: (choice) => {
        this.engine = choice.engine ?? this.engine;
        this.range = choice.range ?? this.range;
        void this.poller.now();
      },
      act: (action) => {
        if (Object.hasOwn(DASHBOARD_ACTIONS, action))
          void vscode.commands.executeCommand(`lakedeck.${action}`, { engine: this.engine });
      },
    };
    this.panel.iconPath = new vscode.ThemeIcon('dashboard');
    this.page = openPage<DashboardPage>(this.panel.webview, extensionUri, 'dashboard', host);
    const listeners = [
      config.onDidChange(() => this.poller.now()),
      this.panel.onDidChangeViewState(() => this.catchUp()),
    ];
    this.panel.onDidDispose(() => {
      this.isReady = false;
      vscode.Disposable.from(this.poller, this.page, ...listeners).dispose();
      onClose();
    });
  }

  show(engine = this.engine): void {
    this.engine = engine;
    this.panel.reveal();
    void this.poller.now();
  }

  /** Each flush adds lines to a log that is kept for good, so between these the meters' own pace has to do. */
  private catchUp(): void {
    if (this.panel.visible) this.workbench.manager.flushUsage();
    void this.poller.now();
  }

  private get isShowing(): boolean {
    return this.isReady && this.panel.visible;
  }

  private async feed(): Promise<boolean> {
    if (!this.isShowing) return false;
    const { workbench } = this;
    const config = await this.config.current();
    if (this.priced?.config !== config) this.priced = { config, history: new UsageHistory(workbench.state, config) };
    const history = await this.priced.history.refresh();
    const { engines } = workbench;
    const engine = engines.find(({ name }) => name === this.engine) ?? engines[1] ?? workbench.engine();
    this.engine = engine.name;
    const names = engines.map(({ name }) => name);
    await this.page.remote.show({ ...figuresOf(engine, history, this.range, Date.now()), engines: names });
    return true;
  }
}
