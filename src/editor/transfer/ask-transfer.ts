import * as path from 'node:path';
import * as vscode from 'vscode';
import type { TransferSpec } from '../../core/transfer/spec';
import { cancellation } from '../../protocol/failure';
import type { Connection } from '../connections/connection-store';
import type { Connections } from '../connections/connections';
import { confirm } from '../shared/notify';
import { withoutIcons } from '../shared/plain-text';
import { askChoice, askText, type Choice, type Frame } from '../shared/prompts';
import { askSteps } from '../shared/steps';
import { askSource } from './ask-source';

type Mode = NonNullable<TransferSpec['mode']>;

const MODES: Choice<Mode>[] = [
  { label: 'Append', description: "add the rows to the table's own", value: 'append' },
  { label: 'Upsert', description: 'update the rows whose key exists, and add the rest', value: 'upsert' },
  { label: 'Incremental', description: 'append only the files not yet loaded', value: 'incremental' },
  { label: 'Replace', description: "the new rows take the place of all the table's rows", value: 'replace' },
];

/** Asks for whatever of a transfer is not given. Paths are relative to `root`. */
export async function askTransfer(
  root: string,
  connections: Connections,
  given: { from?: string; connection?: Connection },
): Promise<TransferSpec> {
  const spec: TransferSpec = { from: given.from ?? '', to: given.connection?.name ?? '' };
  let tables = given.connection ? await connections.tablesOf(given.connection) : [];
  const isNewTable = (): boolean => !tables.includes(spec.table ?? '');

  await askSteps('Transfer to MySQL', [
    { when: () => given.from === undefined, ask: async (frame) => (spec.from = await askSource(frame, root)) },
    {
      when: () => !given.connection,
      ask: async (frame) => {
        const connection = await connections.choose(frame);
        tables = await connections.tablesOf(connection);
        spec.to = connection.name;
      },
    },
    { ask: async (frame) => (spec.table = await askTable(frame, tables, tableNameFor(spec.from))) },
    { ask: async (frame) => (spec.map = await askMapping(frame, spec.map)) },
    {
      ask: async (frame) => {
        const placeholder = `How to load ${spec.from} into ${spec.table}? Your choice starts the transfer.`;
        spec.mode = await askChoice(frame, { placeholder, choices: MODES });
      },
    },
    { when: () => spec.mode === 'upsert' && isNewTable(), ask: async (frame) => (spec.key = await askKey(frame)) },
  ]);

  // Some servers ignore the case of a table's name.
  if (spec.mode === 'replace' && tables.some((table) => table.toLowerCase() === spec.table?.toLowerCase())) {
    const question = `Replace all rows of ${spec.table} in ${spec.to}?`;
    if (!(await confirm(question, "Its present rows can't be brought back.", 'Replace'))) throw cancellation();
  }
  return spec;
}

function askTable(frame: Frame, tables: string[], suggestion: string): Promise<string> {
  const choice = (name: string): Choice<string> => {
    const exists = tables.includes(name);
    return {
      label: withoutIcons(name),
      description: exists ? undefined : 'new table',
      iconPath: new vscode.ThemeIcon(exists ? 'table' : 'add'),
      value: name,
    };
  };
  return askChoice(frame, {
    placeholder: 'Into which table? Pick one, or type the name of a new one',
    choices: [...new Set([suggestion, ...tables])].map(choice),
    typed: choice,
  });
}

async function askMapping(frame: Frame, value?: string): Promise<string | undefined> {
  const map = await askText(frame, {
    prompt: 'Field mapping. Leave it empty to match fields to columns by name.',
    placeholder: 'field|column,field|column',
    value,
  });
  return map.trim() || undefined;
}

async function askKey(frame: Frame): Promise<string> {
  const key = await askText(frame, {
    prompt: "The columns of the new table's primary key.",
    placeholder: 'column,column',
    validate: (text) => (text.trim() ? undefined : 'An upsert needs a key.'),
  });
  return key.trim();
}

/** `data/Orders 2026.parquet` gives `orders_2026`, and `data/orders/*.parquet` gives `orders`. */
function tableNameFor(source: string): string {
  const lastPlainPart = source.split(/[\\/]/).findLast((part) => part !== '' && !part.includes('*')) ?? '';
  const words = path
    .parse(lastPlainPart)
    .name.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('_').slice(0, 64) ?? 'data';
}
