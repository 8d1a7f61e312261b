import * as vscode from 'vscode';
import { formatAddress, secretKey, type MysqlAddress } from '../../core/mysql/address';
import { cancellation, detailsOf, messageOf } from '../../protocol/failure';
import { countOf } from '../../protocol/wording';
import { confirm, notify } from '../shared/notify';
import { askChoice, type Choice, type Frame } from '../shared/prompts';
import { requireTrust } from '../shared/trust';
import { portablePath } from '../shared/workspace';
import { ADD_TITLE, askConnection, connectionChoice } from './ask-connection';
import type { BrokenConnection, Connection, ConnectionStore } from './connection-store';
import { logIn, WRONG_PASSWORD } from './login';
import { askPassword, type Passwords } from './passwords';

/** What the user does with connections, from their tree or in the course of a transfer. */
export class Connections {
  constructor(
    readonly store: ConnectionStore,
    readonly passwords: Passwords,
  ) {}

  /** Lets the user pick a connection, add one, or pick one of `others`. */
  async choose<Other>(frame: Frame, placeholder: string, others: Choice<Other>[]): Promise<Connection | Other> {
    const choices: Choice<Connection | Other | undefined>[] = (await this.store.usable()).map(connectionChoice);
    choices.push({ label: 'Add a MySQL connection…', iconPath: new vscode.ThemeIcon('add'), value: undefined });
    return (await askChoice(frame, { placeholder, choices: [...choices, ...others] })) ?? this.add();
  }

  async add(earlierUrl?: string): Promise<Connection> {
    requireTrust();
    const takenNames = (await this.store.entries()).map(({ name }) => name);
    const { name, address: answered } = await askConnection(this.store.root, takenNames, earlierUrl);
    let address = answered;
    try {
      ({ address } = await logIn(address, () => this.askAgain({ title: ADD_TITLE }, answered)));
    } catch (error) {
      if (detailsOf(error).cancelled) throw error;
      if (await wantsToEdit(messageOf(error))) return this.add(formatAddress(address));
    }
    await this.passwords.save(address, address.password ?? '');
    await this.store.save(name, this.urlForFile(address));
    return { name, address: { ...address, password: undefined } };
  }

  async tablesOf({ name, address }: Connection): Promise<string[]> {
    requireTrust();
    const login = await logIn(await this.passwords.complete(address, name), () =>
      this.passwords.ask(address, name, WRONG_PASSWORD),
    );
    return login.tables;
  }

  async test(connection: Connection): Promise<void> {
    const tables = await this.tablesOf(connection);
    notify('info', `${connection.name} works: ${connection.address.database} has ${countOf(tables.length, 'table')}.`);
  }

  async editPassword({ name, address }: Connection): Promise<void> {
    await this.passwords.save(address, await askPassword({ title: `Edit Password of ${name}` }, address));
    vscode.window.setStatusBarMessage('Password saved', 3000);
  }

  async remove(entry: Connection | BrokenConnection): Promise<void> {
    const detail = 'Its saved password is forgotten. The database is not touched.';
    if (!(await confirm(`Remove the connection ${entry.name}?`, detail, 'Remove'))) return;
    await this.store.save(entry.name, undefined);
    if (!('address' in entry)) return;
    // Databases on one server share a login.
    const key = secretKey(entry.address);
    const isShared = (await this.store.usable()).some(({ address }) => secretKey(address) === key);
    if (!isShared) await this.passwords.forget(entry.address);
  }

  private async askAgain(frame: Frame, address: MysqlAddress): Promise<MysqlAddress> {
    return { ...address, password: await askPassword(frame, address, WRONG_PASSWORD) };
  }

  /** Without the password, and with a CA file's path as it is in every checkout of the workspace. */
  private urlForFile(address: MysqlAddress): string {
    const { tls } = address;
    if (tls.mode === 'off' || tls.caFile === undefined) return formatAddress(address);
    return formatAddress({ ...address, tls: { ...tls, caFile: portablePath(this.store.root, tls.caFile) } });
  }
}

/** After a failed test: a server that is only down for now is still worth saving. */
async function wantsToEdit(problem: string): Promise<boolean> {
  const options = { modal: true, detail: problem };
  const choice = await vscode.window.showErrorMessage('The connection failed.', options, 'Edit', 'Save Anyway');
  if (choice === undefined) throw cancellation();
  return choice === 'Edit';
}
