import { dirname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Option, type Command } from 'commander';
import pMap from 'p-map';
import { throwIfCancelled } from '../core/cancel';
import type { Result } from '../core/sql/result';
import { runScript, type StatementState } from '../core/sql/run-script';
import { splitStatements } from '../core/sql/statements';
import { Turns } from '../core/turns';
import type { Workbench } from '../core/workbench';
import { decodeText, readText } from '../core/workspace/text-file';
import { Failure } from '../protocol/failure';
import { countOf, formatDuration } from '../protocol/wording';
import { collectResult, PRINT_FORMATS, type PrintFormat } from './print-result';
import { isReaderGone, say } from './terminal';
import { withWorkbench, withWorkOptions, type WorkOptions } from './workbench';

const OPEN_FILES = 16;
const TELL_OF_WAITS_EVERY_MS = 30_000;

interface SqlOptions extends WorkOptions {
  execute?: string[];
  format: PrintFormat;
  parallel?: boolean;
}

interface SqlText {
  name: string;
  text: string;
  folder: string;
}

export function addSqlCommand(program: Command): void {
  const command = program
    .command('sql')
    .description('run SQL files, and print their results')
    .argument('[file...]', 'SQL files; - is standard input')
    .option('-e, --execute <sql>', 'run this SQL after the files', (sql: string, earlier?: string[]) => [
      ...(earlier ?? []),
      sql,
    ])
    .addOption(new Option('--format <format>', 'how to print rows').choices(PRINT_FORMATS).default('table'))
    .option('--parallel', 'queue all the files at once');
  withWorkOptions(command).action(async (files: string[], options: SqlOptions) => {
    if (files.length === 0 && !options.execute) command.error('error: name a SQL file, or give SQL with -e');
    const typed = (options.execute ?? []).map((text) => ({ name: '-e', text, folder: process.cwd() }));
    const scripts = [...(await pMap(files, readScript, { concurrency: OPEN_FILES })), ...typed];
    await withWorkbench(options, (workbench, signal) => runScripts(workbench, scripts, options, signal));
  });
}

async function readScript(name: string): Promise<SqlText> {
  if (name !== '-') return { name, text: await readText(name), folder: dirname(resolve(name)) };
  return { name: 'stdin', text: decodeText(await buffer(process.stdin), 'Standard input'), folder: process.cwd() };
}

async function runScripts(
  workbench: Workbench,
  scripts: SqlText[],
  options: SqlOptions,
  signal: AbortSignal,
): Promise<void> {
  const output = new Turns();
  let toldOfWait = -Infinity;
  const run = async ({ name, text, folder }: SqlText): Promise<string | undefined> => {
    throwIfCancelled(signal);
    let print = (): Promise<void> => Promise.resolve();
    const collect = async (result: Result, rowCount: number): Promise<void> => {
      print = await collectResult(result, rowCount, options.format, signal);
    };
    const onStatement = async (_: number, state: StatementState): Promise<void> => {
      const { status, result, rowCount, rowsChanged, elapsedMs, waitingFor } = state;
      if (waitingFor && performance.now() - toldOfWait > TELL_OF_WAITS_EVERY_MS) {
        toldOfWait = performance.now();
        say(`Waiting for ${waitingFor}.`);
      }
      if (status !== 'completed') return;
      if (result) await output.take(print).finally(() => result.release());
      const rows = result
        ? countOf(rowCount, 'row')
        : rowsChanged !== undefined && `${countOf(rowsChanged, 'row')} written`;
      if (rows && options.format === 'table' && !isReaderGone()) say(`${rows} in ${formatDuration(elapsedMs)}`);
    };
    const script = {
      title: name,
      statements: splitStatements(text),
      folder,
      engine: options.engine,
      collect,
      onStatement,
    };
    const { status, message, details } = await runScript(workbench, script).done;
    if (status === 'completed') return undefined;
    return details.span && !details.cancelled ? `${placeIn(name, text, details.span.start)}: ${message}` : message;
  };

  const problems: (string | undefined)[] = [];
  if (options.parallel) problems.push(...(await Promise.all(scripts.map(run))));
  else for (const script of scripts) if (!problems.some(Boolean)) problems.push(await run(script));
  if (problems.some(Boolean)) throw new Failure([...new Set(problems)].filter(Boolean).join('\n'));
}

function placeIn(name: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
