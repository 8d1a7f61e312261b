import { dirname, resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { isMysqlUrl } from '../core/mysql/address';
import { absolutePath } from '../core/sources/locations';
import { parseMap } from '../core/transfer/mapping';
import { runTransfer } from '../core/transfer/run-transfer';
import { MODES, parseTransferFile, transferSchema, type TransferSpec } from '../core/transfer/spec';
import { looksLikeUrl, WAREHOUSE } from '../core/transfer/target';
import { validate } from '../core/workspace/json-file';
import { readText } from '../core/workspace/text-file';
import { Failure, messageOf } from '../protocol/failure';
import { TerminalCredentials } from './credentials';
import { showProgress } from './progress';
import { output, printableLines, say } from './terminal';
import { withWorkbench, withWorkOptions, type WorkOptions } from './workbench';

type Pairs = Record<string, string[]>;

interface TransferOptions extends WorkOptions, Partial<Omit<TransferSpec, 'conf' | 'allow'>> {
  conf?: Pairs;
  allow?: Pairs;
  again?: boolean;
  dryRun?: boolean;
}

export function addTransferCommand(program: Command): void {
  const command = program
    .command('transfer')
    .description('load Parquet into MySQL, the warehouse or files')
    .argument('[file]', 'a *.transfer.json file; options override its keys')
    .option('--from <source>', 'a Parquet file, a folder or a glob')
    .option('--to <target>', 'a mysql:// URL, a connection, "warehouse", or a path')
    .option('--table <name>', 'the target table, created if absent')
    .option('--map <fields>', "which field goes to which column: 'a|a1,b|b1'", checkMap)
    .addOption(new Option('--mode <mode>', 'append by default').choices(MODES))
    .option('--key <columns>', 'the primary key of a created table, or the key that an upsert matches on')
    .option('--partition-by <columns>', 'split a folder of Parquet into key=value folders')
    .option('--allow <column=loss>', 'round, cut or null a value that does not fit; repeatable', addPair)
    .option('--max-rejected <rows>', 'set up to this many rows that do not fit aside, in a Parquet file', Number)
    .option('--conf <key=value>', 'spark.sql.files.maxPartitionBytes or spark.task.maxFailures; repeatable', addPair)
    .option('--evolve', 'add and widen columns as the source needs')
    .option('--verify', 'read the target back, and compare it with the source')
    .option('--again', 'load the source even if it is already loaded')
    .option('--dry-run', 'check everything, print the plan and DDL, and write nothing');
  withWorkOptions(command).action(async (file: string | undefined, options: TransferOptions) => {
    const saved = file === undefined ? undefined : parseTransferFile(await readText(file), file);
    const folder = file === undefined ? process.cwd() : dirname(resolve(file));
    const spec = mergeOptions(saved, options, command);
    const { engine, again, dryRun } = options;
    const { credentials, urlOf } = new TerminalCredentials(options.to !== undefined);
    await withWorkbench(options, async (workbench) => {
      const run = runTransfer(workbench, { spec, folder, engine, again, dryRun, credentials, urlOf });
      showProgress(run);
      const { status, message } = await run.done;
      if (status !== 'completed') throw new Failure(message);
      if (dryRun) await output(`${printableLines(message)}\n`);
      else say(message);
    });
  });
}

function checkMap(text: string): string {
  try {
    parseMap(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

function addPair(text: string, pairs: Pairs = {}): Pairs {
  const [, key, value] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
  if (!key || !value) throw new InvalidArgumentError('It takes the form NAME=VALUE.');
  return { ...pairs, [key]: [...(Object.hasOwn(pairs, key) ? (pairs[key] ?? []) : []), value] };
}

function mergeOptions(saved: TransferSpec | undefined, options: TransferOptions, command: Command): TransferSpec {
  const given = Object.fromEntries(Object.entries(options).filter(([key]) => key in transferSchema.shape));
  const merged: Record<string, unknown> = { ...saved, ...given };
  // A path on the command line starts from the current folder, not from the file's.
  if (saved && options.from && !looksLikeUrl(options.from)) merged.from = absolutePath(options.from, process.cwd());
  if (saved && options.to && !looksLikeUrl(options.to) && /[\\/.]/.test(options.to))
    merged.to = absolutePath(options.to, process.cwd()) + (options.to.endsWith('/') ? '/' : '');
  if (options.conf)
    merged.conf = {
      ...saved?.conf,
      ...Object.fromEntries(Object.entries(options.conf).map(([key, values]) => [key, values.at(-1)])),
    };
  if (options.allow)
    merged.allow = {
      ...saved?.allow,
      ...Object.fromEntries(Object.entries(options.allow).map(([key, values]) => [key, values.join().split(',')])),
    };
  if (!merged.from || !merged.to) command.error('error: give --from and --to, or a transfer file');
  try {
    const spec = validate(transferSchema, merged, 'error');
    if (!spec.table && (isMysqlUrl(spec.to) || spec.to === WAREHOUSE))
      throw new Failure('error: name the target table with --table');
    return spec;
  } catch (error) {
    command.error(messageOf(error));
  }
}
