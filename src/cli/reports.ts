import { Option, type Command } from 'commander';
import { PUBLIC_ENGINE, PUBLIC_SETTINGS } from '../core/engines/public-engine';
import { listRunIds, readRun } from '../core/runs/history';
import { UsageHistory } from '../core/usage/history';
import { findWorkspace, readConfig, type Config } from '../core/workspace/config';
import { StateFolder } from '../core/workspace/state-folder';
import { ESTIMATE_NOTICE, formatDollars, isSpent } from '../protocol/usage';
import { formatBytes, formatCount, formatDuration } from '../protocol/wording';
import { printRecords } from './table';
import { output, printableLines } from './terminal';

const LISTED_DECISIONS = 10;
const LISTED_RUNS = 20;

/** The records for `--format jsonl`, and how they print for people. */
interface Report {
  records: object[];
  print(): Promise<void>;
}

export function addReportCommands(program: Command): void {
  const add = (
    name: string,
    description: string,
    report: (state: StateFolder, root: string) => Promise<Report>,
  ): void => {
    program
      .command(name)
      .description(description)
      .addOption(new Option('--format <format>', 'how to print').choices(['table', 'jsonl']).default('table'))
      .action(async ({ format }: { format: string }) => {
        const root = findWorkspace(process.cwd());
        const found = await report(new StateFolder(root), root);
        await (format === 'table'
          ? found.print()
          : output(found.records.map((record) => `${JSON.stringify(record)}\n`).join('')));
      });
  };
  const ofUsage =
    (report: (history: UsageHistory, config: Config) => Report) => async (state: StateFolder, root: string) => {
      const config = await readConfig(root);
      return report(await new UsageHistory(state, config).refresh(), config);
    };
  add('engines', 'list the engines, their load in every window and command, and their scaling', ofUsage(enginesReport));
  add('usage', 'estimate what the work would cost on a serverless cloud', ofUsage(usageReport));
  add('runs', `list the latest ${LISTED_RUNS} runs`, runsReport);
}

function enginesReport(history: UsageHistory, config: Config): Report {
  const usage = history.report();
  const records = Object.entries({ [PUBLIC_ENGINE]: PUBLIC_SETTINGS, ...config.engines }).map(([engine, settings]) => {
    const { live, load, decisions } = history.of(engine);
    const status = live.at(-1)?.status ?? (engine !== PUBLIC_ENGINE && isSpent(usage) ? 'isolated' : 'suspended');
    const { clusters = 0, capacity = 0, running = 0, queued = 0 } = load.at(-1) ?? {};
    const cost = usage.engines.find((used) => used.engine === engine)?.cost ?? 0;
    return {
      engine,
      status,
      clusters,
      capacity,
      running,
      queued,
      cost,
      settings,
      decisions: decisions.slice(-LISTED_DECISIONS),
    };
  });
  const print = async (): Promise<void> => {
    await printRecords(
      records.map(({ engine, status, clusters, capacity, running, queued, cost, settings }) => ({
        engine,
        type: settings.type,
        status,
        CUs: String(settings.size),
        clusters: `${clusters} of ${settings.clusters}${settings.elasticClusters > 0 ? `–${settings.clusters + settings.elasticClusters}` : ''}`,
        load: `${capacity > 0 ? Math.round((running / capacity) * 100) : 0}%`,
        queued: formatCount(queued),
        billing: engine === PUBLIC_ENGINE ? 'by bytes scanned' : settings.billing,
        estimate: formatDollars(cost),
      })),
    );
    const decisions = records.flatMap((record) => record.decisions);
    const lines = decisions.map(
      ({ time, engine, direction, clusters, reason }) =>
        `${time}  ${engine} scaled ${direction} to ${clusters}: ${reason}`,
    );
    if (lines.length > 0) await output(`\n${printableLines(lines.join('\n'))}\n`);
  };
  return { records, print };
}

function usageReport(history: UsageHistory): Report {
  const report = history.report();
  const print = async (): Promise<void> => {
    const shown = (amount: number, format: (amount: number) => string): string => (amount > 0 ? format(amount) : '');
    await printRecords(
      report.engines.map(({ engine, tasks, bytesScanned, bytesBilled, cuHours, cuMonths, cost }) => ({
        engine,
        tasks: shown(tasks, formatCount),
        scanned: shown(bytesScanned, formatBytes),
        'counted as': shown(bytesBilled, formatBytes),
        'CU-hours': shown(cuHours, (hours) => hours.toFixed(4)),
        'CU-months': shown(cuMonths, formatCount),
        estimate: formatDollars(cost),
      })),
    );
    const budget = report.budget === undefined ? '' : ` of a budget of ${formatDollars(report.budget)}`;
    await output(`Total: ${formatDollars(report.cost)}${budget}. ${ESTIMATE_NOTICE}\n`);
  };
  return { records: report.engines, print };
}

async function runsReport(state: StateFolder): Promise<Report> {
  const ids = (await listRunIds(state)).slice(0, LISTED_RUNS);
  const runs = (await Promise.allSettled(ids.map((id) => readRun(state, id)))).flatMap((read) =>
    read.status === 'fulfilled' ? read.value : [],
  );
  const records = runs.map(({ start, status, startedAt, endedAt, message }) => {
    const { run, time, kind, title, engine } = start;
    return { run, time, kind, title, engine, status, milliseconds: endedAt && endedAt - startedAt, message };
  });
  const print = (): Promise<void> =>
    printRecords(
      records.map(({ time, kind, title, engine, status, milliseconds, message }) => {
        return {
          started: time,
          kind,
          title,
          engine,
          status,
          time: milliseconds ? formatDuration(milliseconds) : '',
          message: message.split('\n')[0] ?? '',
        };
      }),
    );
  return { records, print };
}
