import * as path from 'node:path';
import * as vscode from 'vscode';
import { LOSSES, MODES } from '../../core/transfer/spec';
import { WAREHOUSE } from '../../core/transfer/target';
import { Turns } from '../../core/turns';
import type { Workbench } from '../../core/workbench';
import { Failure } from '../../protocol/failure';
import type { CheckView, TransferAction, TransferHost, TransferPage, TransferView } from '../../protocol/transfer-page';
import type { Connections } from '../connections/connections';
import { WRONG_PASSWORD } from '../connections/login';
import { reportingErrors } from '../shared/notify';
import { openPage, type OpenPage } from '../shared/page';
import { inEditorWords, remediesIn, type Remedy } from '../transfer/remedies';
import { allowLoss, applyRemedy, mapField, setKey, type Change } from './changes';
import { Checker } from './checker';
import { readDraft, type Draft } from './draft';
import { editDocument } from './edit-document';
import { mappingRows } from './mapping-rows';
import { folderOf } from './file-order';

/** A form over a transfer file's text. The text is the only state, so save, undo and outside edits all work. */
export class TransferEditor {
  private readonly page: OpenPage<TransferPage>;
  private readonly checker: Checker;
  private readonly edits = new Turns();
  private draft: Draft;
  private targets = [WAREHOUSE];
  /** Each part of the view as the page has it; absent until the page is ready. */
  private sent?: Map<string, string>;

  constructor(
    private readonly document: vscode.TextDocument,
    private readonly panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    workbench: Workbench,
    private readonly connections: Connections,
  ) {
    this.draft = this.read();
    this.checker = new Checker(workbench, connections.passwords, folderOf(document, workbench), () => this.send());
    this.page = openPage<TransferPage>(panel.webview, extensionUri, 'transfer', this.host());
    const transfers = new Set<string>();
    const disposables = vscode.Disposable.from(
      this.page,
      this.checker,
      vscode.workspace.onDidChangeTextDocument((event) => event.document === document && this.update()),
      panel.onDidChangeViewState(() => this.update()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.update()),
      connections.store.onDidChange(() => this.reload()),
      new vscode.Disposable(
        workbench.onEvent((event) => {
          if (event.type === 'run-start' && event.kind === 'transfer') transfers.add(event.run);
          // It may have made or filled the table, or been given the password.
          if (event.type === 'run-end' && transfers.delete(event.run)) this.checkAgain();
        }),
      ),
    );
    panel.onDidDispose(() => void disposables.dispose());
    void this.reload();
  }

  private host(): TransferHost {
    const edit = (changes: (keys: Draft['keys']) => Change[]): Promise<void> =>
      this.edits.take(() => {
        const { form, keys, problem } = this.read();
        if (!form) throw new Failure(problem ?? '');
        return editDocument(this.document, changes(keys));
      });
    return {
      ready: () => {
        this.sent = new Map();
        this.send();
      },
      set: (key, value) => edit(() => setKey(key, value)),
      map: (link, target) => edit((keys) => mapField(keys, this.checker.preview.source?.columns ?? [], link, target)),
      allow: (column, loss, allowed) => edit((keys) => allowLoss(keys, column, loss, allowed)),
      applyRemedy: async (label) => {
        const remedy = this.remedies().find((offered) => offered.label === label);
        if (remedy?.again) void this.command('runTransferFile', { again: true });
        else if (remedy) await edit(() => applyRemedy(remedy));
      },
      // After the edits, since a click on Run also ends the typing in a field.
      act: (action) => void this.edits.take(() => Promise.resolve(void reportingErrors(() => this.act(action)))),
    };
  }

  private async act(action: TransferAction): Promise<unknown> {
    switch (action) {
      case 'run':
        return this.command('runTransferFile');
      case 'dryRun':
        return this.command('dryRunTransferFile');
      case 'openText':
        return this.command('openTransferText');
      case 'trust':
        return vscode.commands.executeCommand('workbench.trust.manage');
      case 'enterPassword':
        await this.askPassword();
        break;
      case 'checkAgain':
    }
    this.checkAgain();
  }

  private async askPassword(): Promise<void> {
    const { login, password } = this.checker.outcome ?? {};
    const refusal = password === 'refused' ? WRONG_PASSWORD : undefined;
    if (login) await this.connections.passwords.ask(login.address, login.connection, refusal);
  }

  private command(name: string, ...rest: unknown[]): Thenable<unknown> {
    return vscode.commands.executeCommand(`lakedeck.${name}`, this.document.uri, ...rest);
  }

  private read(): Draft {
    return readDraft(this.document.getText(), path.posix.basename(this.document.uri.path));
  }

  private async reload(): Promise<void> {
    this.checkAgain();
    // A broken lakedeck.json is reported by the dry run.
    const known = await this.connections.store.usable().catch(() => []);
    this.targets = [...known.map(({ name }) => name), WAREHOUSE];
    this.send();
  }

  private checkAgain(): void {
    this.checker.forget();
    this.update();
  }

  private update(): void {
    this.draft = this.read();
    if (this.panel.visible) this.checker.check(this.draft);
    // A check that nobody sees would only take slots from real runs.
    else if (!this.checker.outcome) this.checker.forget();
    this.send();
  }

  private send(): void {
    const { sent } = this;
    if (!sent) return;
    const changed = Object.entries(this.view()).flatMap(([part, value = null]): [string, unknown][] => {
      const text = JSON.stringify(value);
      if (sent.get(part) === text) return [];
      sent.set(part, text);
      return [[part, value]];
    });
    if (changed.length > 0) void reportingErrors(() => this.page.remote.update(Object.fromEntries(changed)));
  }

  private view(): TransferView {
    const { form, keys } = this.draft;
    const { preview } = this.checker;
    const isMysql = keys.table !== undefined && keys.to !== WAREHOUSE;
    return {
      form,
      targets: this.targets,
      modes: MODES,
      losses: isMysql || keys.allow ? LOSSES : [],
      source: preview.source && { files: preview.source.files, rows: preview.source.rows },
      targetColumns: preview.target?.columns,
      rows: form ? mappingRows(keys, preview) : [],
      check: this.checkView(),
    };
  }

  private checkView(): CheckView {
    const { outcome, progress } = this.checker;
    const bare = (status: CheckView['status'], message: string): CheckView => ({ status, message, remedies: [] });
    if (this.draft.problem !== undefined) return bare('incomplete', this.draft.problem);
    if (!vscode.workspace.isTrusted)
      return bare('untrusted', 'Lakedeck reads no source and connects to nothing until you trust this workspace.');
    if (!outcome) return bare('checking', `${progress}…`);
    if (outcome.password) return bare('needs-password', outcome.message);
    return {
      status: outcome.passed ? 'passed' : 'refused',
      message: inEditorWords(outcome.message),
      remedies: this.remedies().map(({ label }) => label),
    };
  }

  /** Without those that allow a loss, which each row has buttons for. */
  private remedies(): Remedy[] {
    return remediesIn(this.checker.outcome?.message ?? '').filter(({ allow }) => !allow);
  }
}
