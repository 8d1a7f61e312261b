import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Connection } from '../connections/connection-store';
import type { Connections } from '../connections/connections';
import { withoutIcons } from '../shared/plain-text';
import { askChoice, askText, type Choice, type Frame } from '../shared/prompts';

export type Destination = Connection | 'warehouse' | 'files';

export function askDestination(frame: Frame, connections: Connections): Promise<Destination> {
  return connections.choose<Destination>(frame, 'Where to?', [
    {
      label: 'Warehouse',
      description: "a table in this workspace's own database",
      iconPath: new vscode.ThemeIcon('archive'),
      value: 'warehouse',
    },
    {
      label: 'File or folder',
      description: 'Parquet, CSV or JSON lines',
      iconPath: new vscode.ThemeIcon('file'),
      value: 'files',
    },
  ]);
}

/** `tables` is absent where they are not known. */
export function askTable(frame: Frame, tables: string[] | undefined, source: string): Promise<string> {
  const choice = (name: string): Choice<string> => {
    const isNew = tables !== undefined && !tables.includes(name);
    return {
      label: withoutIcons(name),
      description: isNew ? 'new table' : undefined,
      iconPath: new vscode.ThemeIcon(isNew ? 'add' : 'table'),
      value: name,
    };
  };
  return askChoice(frame, {
    placeholder: 'Into which table? Pick one, or type a name',
    choices: [...new Set([nameFor(source), ...(tables ?? [])])].map(choice),
    typed: choice,
  });
}

export async function askTargetPath(frame: Frame, source: string): Promise<string> {
  const answer = await askText(frame, {
    prompt: 'The path to write: a .parquet, .csv or .jsonl file, or with no extension, a folder of Parquet.',
    value: `out/${nameFor(source)}.parquet`,
    validate: (text) => (text.trim() ? undefined : 'Give a path.'),
  });
  return asTargetPath(answer.trim());
}

/** A bare name would be taken for a connection's. */
export function asTargetPath(file: string): string {
  return /[\\/]/.test(file) ? file : `./${file}`;
}

/** `data/Orders 2026.parquet` gives `orders_2026`, and `data/orders/*.parquet` gives `orders`. */
export function nameFor(source: string): string {
  const lastPlainPart = source.split(/[\\/]/).findLast((part) => part !== '' && !part.includes('*')) ?? '';
  const words = path
    .parse(lastPlainPart)
    .name.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('_').slice(0, 64) ?? 'data';
}
