import { html, nothing, type TemplateResult } from 'lit';
import type { RunState, TaskState } from '../../src/protocol/run-state';
import { formatBytes, formatCount, formatDuration } from '../../src/protocol/wording';
import { tile } from '../shared/tiles';

/** The tasks of all stages, and the amounts of the last stage that moves rows. */
export function overview(run: RunState, now: number): TemplateResult {
  const stages = [...run.stages.values()];
  const tasks = (...statuses: TaskState['status'][]): number =>
    stages.reduce((sum, { counts }) => statuses.reduce((more, status) => more + counts[status], sum), 0);
  const isLive = run.status === 'running';
  const moving = stages.findLast(({ expectedRows }) => expectedRows !== undefined);
  const progress = moving && run.progress(now, moving);
  const { fraction = 0 } = run.progress(now) ?? {};
  const queued = tasks('pending', 'queued');
  const failed = tasks('failed');

  const tiles = [
    tile(
      'Active',
      formatCount(isLive ? tasks('running') : 0),
      isLive && queued > 0 ? `+ ${formatCount(queued)} queued` : '',
    ),
    tile(
      'Completed',
      formatCount(tasks('completed')),
      `of ${formatCount(stages.reduce((sum, stage) => sum + stage.tasks.length, 0))}`,
    ),
    tile('Failed', formatCount(failed), '', failed > 0 ? 'bad' : ''),
  ];
  if (progress) {
    const { stage, rowsPerSecond } = progress;
    tiles.push(
      tile(`Rows · ${stage.title}`, formatCount(stage.rows), `of ${formatCount(stage.expectedRows ?? 0)}`, 'wide'),
      tile('Bytes', stage.bytes > 0 ? formatBytes(stage.bytes) : '–'),
      tile('Rows a second', formatCount(rowsPerSecond)),
    );
  }
  tiles.push(tile(isLive ? 'Elapsed' : 'Took', formatDuration(Math.max(0, now - run.startedAt))));
  if (isLive && progress) {
    // While a task waits to retry, the rate so far says nothing about the end.
    const secondsLeft = run.waiting.size > 0 ? undefined : progress.secondsLeft;
    tiles.push(tile('Time left', secondsLeft === undefined ? '–' : formatDuration(secondsLeft * 1000)));
  }
  return html`
    <section aria-label="Overview">
      <dl class="tiles">${tiles}</dl>
      ${isLive ? html`<progress aria-label="The latest stage" .value=${fraction}></progress>` : nothing}
    </section>
  `;
}
