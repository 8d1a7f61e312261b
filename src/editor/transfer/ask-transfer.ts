import { existsSync } from 'node:fs';
import { absolutePath } from '../../core/sources/locations';
import { sameName } from '../../core/transfer/mapping';
import type { Mode, TransferSpec } from '../../core/transfer/spec';
import type { Connection } from '../connections/connection-store';
import type { Connections } from '../connections/connections';
import type { EngineChooser } from '../engines/engine-chooser';
import { askChoice, askText, type Choice, type Frame } from '../shared/prompts';
import { askSteps } from '../shared/steps';
import { askSource } from './ask-source';
import { askDestination, askTable, askTargetPath, type Destination } from './ask-target';
import { confirmRisks } from './confirm-risks';

export type NextStep = 'run' | 'dryRun' | 'save';

const MODES: Choice<Mode>[] = [
  { label: 'Append', description: "add the rows to the table's own", value: 'append' },
  { label: 'Upsert', description: 'update the rows whose key exists, and add the rest', value: 'upsert' },
  { label: 'Incremental', description: 'append only the files not yet loaded', value: 'incremental' },
  { label: 'Replace', description: "the new rows take the place of all the table's rows", value: 'replace' },
];

const NEXT_STEPS: Choice<NextStep>[] = [
  { label: '$(play) Run', value: 'run' },
  { label: '$(checklist) Dry run', description: 'check everything and show the plan; write nothing', value: 'dryRun' },
  { label: '$(save) Save as transfer file…', description: 'to refine it, and run it any time', value: 'save' },
];

/** Asks for whatever of a transfer is not given, and what to do with it. Paths are relative to `root`. */
export async function askTransfer(
  root: string,
  chooser: EngineChooser,
  connections: Connections,
  given: { from?: string; connection?: Connection },
): Promise<{ spec: TransferSpec; engine?: string; next: NextStep }> {
  let spec: TransferSpec = { from: given.from ?? '', to: '' };
  let next = 'run' as NextStep;
  let engine: string | undefined;
  let isTable = true as boolean;
  /** Known only for a connection. */
  let tables: string[] | undefined;
  // Some servers ignore the case of a table's name.
  const mayExist = (): boolean => tables?.some((table) => sameName(table, spec.table ?? '')) ?? true;
  const setDestination = async (destination: Destination): Promise<void> => {
    isTable = destination !== 'files';
    tables = typeof destination === 'string' ? undefined : await connections.tablesOf(destination);
    spec = { from: spec.from, to: typeof destination === 'string' ? destination : destination.name };
  };
  if (given.connection) await setDestination(given.connection);

  await askSteps('Transfer Data', [
    { when: () => given.from === undefined, ask: async (frame) => (spec.from = await askSource(frame, root)) },
    { when: () => !given.connection, ask: async (frame) => setDestination(await askDestination(frame, connections)) },
    { when: () => isTable, ask: async (frame) => (spec.table = await askTable(frame, tables, spec.from)) },
    {
      when: () => !isTable,
      ask: async (frame) => {
        spec.to = await askTargetPath(frame, spec.from);
        spec.mode = existsSync(absolutePath(spec.to, root)) ? 'replace' : undefined;
      },
    },
    { ask: async (frame) => (spec.map = await askMapping(frame, spec.map)) },
    {
      when: () => isTable,
      ask: async (frame) => {
        const placeholder = `How to load ${spec.from} into ${spec.table}?`;
        spec.mode = await askChoice(frame, { placeholder, choices: MODES });
        spec.key = undefined;
      },
    },
    {
      when: () => spec.mode === 'upsert' && !tables?.includes(spec.table ?? ''),
      ask: async (frame) => (spec.key = await askKey(frame, mayExist())),
    },
    {
      ask: async (frame) => {
        const placeholder = `Ready: ${spec.from} → ${spec.table ?? spec.to} (${spec.mode ?? 'new'})`;
        next = await askChoice(frame, { placeholder, choices: NEXT_STEPS });
      },
    },
    {
      when: () => next !== 'save' && chooser.hasChoice,
      ask: async (frame) => (engine = await chooser.ask(frame, 'Which engine runs it?')),
    },
  ]);

  if (next === 'run' && mayExist()) await confirmRisks({ spec, folder: root });
  return { spec, engine, next };
}

async function askMapping(frame: Frame, value?: string): Promise<string | undefined> {
  const map = await askText(frame, {
    prompt: 'Field mapping. Leave it empty to match fields to columns by name.',
    placeholder: 'field|column,field|column',
    value,
  });
  return map.trim() || undefined;
}

async function askKey(frame: Frame, mayExist: boolean): Promise<string | undefined> {
  const key = await askText(frame, {
    prompt: `The columns of the new table's primary key.${mayExist ? ' Leave it empty if the table exists.' : ''}`,
    placeholder: 'column,column',
    validate: (text) => (mayExist || text.trim() ? undefined : 'An upsert needs a key.'),
  });
  return key.trim() || undefined;
}
