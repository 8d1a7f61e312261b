import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { thisProcess } from '../../src/core/workspace/owner';
import { RUN_LOG_FORMAT } from '../../src/protocol/run-log-format';

export function logLines(id: string, events: object[]): string {
  const time = new Date().toISOString();
  return events.map((event) => `${JSON.stringify({ time, run: id, ...event })}\n`).join('');
}

/** Writes a log as another window or command would have, and returns its path. This process is the run's owner. */
export function writeRun(workspace: string, id: string, start: object, events: object[] = []): string {
  const file = path.join(workspace, '.lakedeck', 'runs', `${id}.jsonl`);
  const usual = { format: RUN_LOG_FORMAT, kind: 'sql', title: id, engine: 'public', owner: thisProcess() };
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, logLines(id, [{ type: 'run-start', ...usual, ...start }, ...events]));
  return file;
}

export function ended(status = 'completed', message = 'Done.'): object {
  return { type: 'run-end', status, message };
}

/** A completed run whose tasks go four at a time. Every 500th fails once, and its cluster is replaced halfway. */
export function writeLongRun(workspace: string, count: number, error = 'The connection was lost.'): void {
  const began = Date.now() - count * 100;
  const at = (ms: number) => new Date(began + ms).toISOString();
  const clusterAt = (ms: number, cluster: string, status: string) => ({
    type: 'cluster',
    time: at(ms),
    engine: 'public',
    cluster,
    status,
  });
  const tasks = Array.from({ length: count }, (_, task) => `part-${task + 1}.parquet`);
  const half = Math.floor(count / 8) * 400;
  const events = [
    clusterAt(0, 'public-1', 'starting'),
    { type: 'stage', time: at(0), stage: 'load', title: 'Loading', after: [], tasks, rows: count * 1000 },
    clusterAt(half - 2, 'public-1', 'suspended'),
    clusterAt(half - 1, 'public-2', 'starting'),
    ...tasks.flatMap((_, task) => {
      const start = Math.floor(task / 4) * 400;
      const cluster = start < half ? 'public-1' : 'public-2';
      const event = (ms: number, attempt: number, status: string, more = {}) => ({
        ...{ type: 'task', time: at(start + ms), stage: 'load', task, attempt, status },
        ...more,
      });
      const attempt = task % 500 === 499 ? 2 : 1;
      return [
        ...(attempt === 2 ? [event(0, 1, 'running', { cluster }), event(90, 1, 'failed', { error })] : []),
        event(100 * (attempt - 1), attempt, 'queued'),
        event(100 * (attempt - 1), attempt, 'running', { cluster }),
        { type: 'progress', time: at(start + 380), stage: 'load', task, rows: 1000, bytes: 65_536 },
        event(390, attempt, 'completed'),
      ];
    }),
  ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const id = `${new Date().toISOString().replace(/[-:.Z]/g, '')}-long`;
  writeRun(workspace, id, { time: at(0), title: 'A long run' }, [...events, ended()]);
}
