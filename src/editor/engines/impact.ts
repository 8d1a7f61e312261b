import * as path from 'node:path';
import * as vscode from 'vscode';
import type { Cluster } from '../../core/engines/cluster';
import type { Engine } from '../../core/engines/engine';
import { countOf, formatCount } from '../../protocol/wording';

/** Each file keeps its own temporary tables, settings and transaction. */
export function sessionOf(file: vscode.Uri): string {
  return file.toString();
}

export function nameOfFile(file: vscode.Uri): string {
  return path.posix.basename(file.path);
}

/** The names of the files whose temporary tables, settings or open transaction are in these clusters. */
export function filesWithState(clusters: Cluster[]): string[] {
  return clusters.flatMap(({ sessions }) =>
    [...sessions].flatMap(([session, hasState]) => (hasState ? nameOfFile(vscode.Uri.parse(session)) : [])),
  );
}

export function describeLostState(files: string[]): string {
  return `The temporary tables and settings of ${files.join(', ')} are dropped, and an open transaction is rolled back.`;
}

/** What ending these engines does to the user's work; empty if nothing. */
export function describeImpact(engines: Engine[], tasks: 'stop' | 'finish'): string {
  const running = engines.reduce((sum, { activeTasks }) => sum + activeTasks, 0);
  const queued = engines.reduce((sum, { queuedTasks }) => sum + queuedTasks, 0);
  const files = filesWithState(engines.flatMap(({ clusters }) => clusters));
  const counted = `${countOf(running, 'running task')}${queued > 0 ? ` and ${formatCount(queued)} queued` : ''}`;
  const fate =
    tasks === 'stop'
      ? `This stops ${counted}. A transfer can be resumed.`
      : `It has ${counted}, and finishes its runs first.`;
  return [...(running + queued > 0 ? [fate] : []), ...(files.length > 0 ? [describeLostState(files)] : [])].join('\n');
}
