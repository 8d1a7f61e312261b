import * as vscode from 'vscode';
import { formatAddress, isLoopback, parseAddress, type MysqlAddress } from '../../core/mysql/address';
import { cancellation, messageOf } from '../../protocol/failure';
import { withoutIcons } from '../shared/plain-text';
import { askChoice, askText, type Choice, type Frame } from '../shared/prompts';
import { askSteps } from '../shared/steps';
import type { Connection } from './connection-store';
import { askPassword } from './passwords';

export const ADD_TITLE = 'Add MySQL Connection';

export function connectionChoice(connection: Connection): Choice<Connection> {
  return {
    label: withoutIcons(connection.name),
    description: withoutIcons(formatAddress(connection.address)),
    iconPath: new vscode.ThemeIcon('database'),
    value: connection,
  };
}

/** Asks for a new connection, whose address holds the password. `url` is an earlier answer to start from. */
export async function askConnection(root: string, takenNames: string[], url = ''): Promise<Connection> {
  let typed!: MysqlAddress;
  let tls: MysqlAddress['tls'] | undefined;
  let password: string | undefined;
  let name = '';
  const address = (): MysqlAddress => ({ ...typed, tls: tls ?? typed.tls, password });

  await askSteps(ADD_TITLE, [
    {
      ask: async (frame) => {
        url = await askUrl(frame, root, url);
        typed = parseAddress(url, root);
        password = typed.password;
        tls = undefined;
      },
    },
    {
      when: () => !isLoopback(typed.host) && !/[?&]ssl-(mode|ca)=/i.test(url),
      ask: async (frame) => (tls = await askTls(frame, root)),
    },
    {
      when: () => typed.password === undefined,
      ask: async (frame) => (password = await askPassword(frame, address())),
    },
    { ask: async (frame) => (name = await askName(frame, takenNames, typed.database)) },
  ]);
  return { name, address: address() };
}

async function askUrl(frame: Frame, root: string, value: string): Promise<string> {
  const url = await askText(frame, {
    prompt: "The database's URL. A password in it goes to the editor's secret storage, never to a file.",
    placeholder: 'mysql://user@host:3306/database',
    value,
    validate: (text) => {
      try {
        parseAddress(text.trim(), root);
        return undefined;
      } catch (error) {
        return messageOf(error);
      }
    },
  });
  return url.trim();
}

async function askTls(frame: Frame, root: string): Promise<MysqlAddress['tls']> {
  const choice = await askChoice(frame, {
    placeholder: 'How is the connection protected?',
    choices: [
      { label: '$(lock) TLS', description: 'verify the certificate (recommended)', value: 'verify' },
      { label: '$(file) TLS with a CA file…', description: 'for a private certificate authority', value: 'ca' },
      { label: '$(unlock) No TLS', description: 'anyone on the network can read the data', value: 'off' },
    ],
  });
  if (choice === 'off') return { mode: 'off' };
  if (choice === 'verify') return { mode: 'verify' };
  const options = { title: 'CA Certificate (PEM)', defaultUri: vscode.Uri.file(root) };
  const [file] = (await vscode.window.showOpenDialog(options)) ?? [];
  if (!file) throw cancellation();
  return { mode: 'verify', caFile: file.fsPath };
}

async function askName(frame: Frame, takenNames: string[], suggestion: string): Promise<string> {
  const name = await askText(frame, {
    prompt: 'A name for the connection, as transfers will refer to it.',
    value: suggestion.replace(/[^\w-]/g, '_'),
    validate: (text) => problemWithName(text.trim(), takenNames),
  });
  return name.trim();
}

function problemWithName(name: string, takenNames: string[]): string | undefined {
  // With a slash or a dot, a transfer's target would be taken for a path.
  if (!/^[\w-]+$/.test(name)) return 'Use letters, digits, _ and - only.';
  if (name === 'warehouse') return 'That name stands for the embedded warehouse.';
  return takenNames.includes(name) ? `There is already a connection named ${name}.` : undefined;
}
