import * as vscode from 'vscode';
import { FollowedRun } from '../../core/runs/followed-run';
import { runLogPath } from '../../core/runs/history';
import type { StateFolder } from '../../core/workspace/state-folder';
import type { MonitorHost, MonitorPage, RunStanding } from '../../protocol/monitor-page';
import { reportingErrors } from '../shared/notify';
import { openPage, type OpenPage } from '../shared/page';
import { Poller } from '../shared/poller';
import { eventInEditorWords } from '../transfer/remedies';
import type { RunActions } from './run-actions';

const POLL_MS = 200;

/** A tab that feeds one run's log to the monitor page. */
export class Monitor {
  private readonly page: OpenPage<MonitorPage>;
  private readonly poller = new Poller(POLL_MS, () => this.feed());
  private isReady = false;
  /** Absent until the page has been told of the run. */
  private fed?: { id: string; run: FollowedRun; standing?: string };

  constructor(
    readonly panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    private readonly state: StateFolder,
    private readonly actions: RunActions,
    public id: string,
  ) {
    const host: MonitorHost = {
      ready: () => {
        this.isReady = true;
        this.fed = undefined;
        void this.poller.now();
      },
      act: (action) => void vscode.commands.executeCommand(`lakedeck.${action}`, this.id),
      runWithRemedy: (label) => {
        const remedy = this.fed && actions.remedies(this.fed.run.state).find((offered) => offered.label === label);
        if (remedy) void reportingErrors(() => actions.resume(this.id, remedy));
      },
    };
    this.page = openPage<MonitorPage>(panel.webview, extensionUri, 'monitor', host);
    panel.onDidDispose(() => {
      this.poller.dispose();
      this.page.dispose();
    });
  }

  get isOver(): boolean {
    return this.fed?.id === this.id && this.fed.run.state.status !== 'running';
  }

  show(id: string): void {
    this.id = id;
    void this.poller.now();
  }

  private async feed(): Promise<boolean> {
    if (!this.isReady) return false;
    const { id } = this;
    if (this.fed?.id !== id) this.fed = { id, run: await FollowedRun.open(runLogPath(this.state, id)) };
    const { fed } = this;
    const { state } = fed.run;
    this.panel.title = state.start.title;
    // Waiting for the page's answer keeps a long log from piling up in it.
    await fed.run.catchUp((events) =>
      this.page.remote.append(
        JSON.stringify(state.start.kind === 'transfer' ? events.map(eventInEditorWords) : events),
      ),
    );
    const standing: RunStanding = {
      interrupted: state.status === 'interrupted',
      actions: this.actions.available(id, state),
      remedies: this.actions.remedies(state).map(({ label }) => label),
    };
    const text = JSON.stringify(standing);
    if (text !== fed.standing) await this.page.remote.setStanding(standing);
    fed.standing = text;
    return state.status === 'running';
  }
}
