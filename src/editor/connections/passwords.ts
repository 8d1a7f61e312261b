import type * as vscode from 'vscode';
import { formatAddress, secretKey, type MysqlAddress } from '../../core/mysql/address';
import { askChoice, askText, type Frame } from '../shared/prompts';

/** Passwords by host, port, user and TLS choice: in SecretStorage, or only until the window closes. */
export class Passwords {
  private readonly unsaved = new Map<string, string>();

  constructor(private readonly secrets: vscode.SecretStorage) {}

  /** The address with its password: its own, a known one, or else one that the user is asked for. */
  async complete(address: MysqlAddress, connectionName?: string): Promise<MysqlAddress> {
    return (await this.recall(address)) ?? this.ask(address, connectionName);
  }

  /** The address with its password, if that is known without asking. */
  async recall(address: MysqlAddress): Promise<MysqlAddress | undefined> {
    const key = secretKey(address);
    const password = address.password ?? this.unsaved.get(key) ?? (await this.secrets.get(key));
    return password === undefined ? undefined : { ...address, password };
  }

  /** Asks for the password, and how long to keep it. */
  async ask(address: MysqlAddress, connectionName?: string, refusal?: string): Promise<MysqlAddress> {
    const frame = { title: `Log In to ${connectionName ?? address.host}` };
    const password = await askPassword(frame, address, refusal);
    const save = await askChoice(frame, {
      placeholder: 'Keep this password?',
      choices: [
        { label: 'Save', description: "in the editor's secret storage", value: true },
        { label: "Don't save", description: 'forget it when this window closes', value: false },
      ],
    });
    if (save) await this.save(address, password);
    else this.unsaved.set(secretKey(address), password);
    return { ...address, password };
  }

  async save(address: MysqlAddress, password: string): Promise<void> {
    this.unsaved.delete(secretKey(address));
    await this.secrets.store(secretKey(address), password);
  }

  async forget(address: MysqlAddress): Promise<void> {
    this.unsaved.delete(secretKey(address));
    await this.secrets.delete(secretKey(address));
  }
}

/** Names the whole address, since a workspace file chose where the password will go. */
export function askPassword(frame: Frame, address: MysqlAddress, refusal?: string): Promise<string> {
  const prompt = `Password for ${formatAddress(address)}`;
  return askText(frame, {
    prompt: refusal === undefined ? prompt : `${refusal} ${prompt}`,
    placeholder: 'Password (empty if there is none)',
    password: true,
  });
}
