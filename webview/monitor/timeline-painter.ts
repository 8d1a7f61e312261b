import type { ClusterStatus, TaskStatus } from '../../src/protocol/events';
import type { RunState, TaskState } from '../../src/protocol/run-state';
import type { Bar, ClusterLanes, Lanes } from './lanes';
import type { TimeScale } from './time-scale';

const AXIS_HEIGHT = 20;
const CLUSTER_HEIGHT = 24;
const LANE_HEIGHT = 22;
const BAR_HEIGHT = 18;
const MIN_LABELLED_WIDTH = 44;

/** The names of the page's CSS variables. */
const COLORS = ['--good', '--bad', '--warning', '--busy', '--idle', '--line', '--vscode-foreground'] as const;
type Color = (typeof COLORS)[number];

const BAR_COLORS: Record<TaskStatus, Color> = {
  queued: '--idle',
  running: '--busy',
  completed: '--good',
  failed: '--bad',
  cancelled: '--idle',
};

export interface Scene {
  run: RunState;
  lanes: Lanes;
  scale: TimeScale;
  now: number;
  selected?: TaskState;
}

export function timelineHeight({ clusters }: Lanes): number {
  return [...clusters.values()].reduce(
    (sum, { lanes }) => sum + CLUSTER_HEIGHT + lanes.length * LANE_HEIGHT,
    AXIS_HEIGHT + 4,
  );
}

export function barAt(scene: Scene, x: number, y: number): Bar | undefined {
  const row = rowsOf(scene.lanes).find(({ top, lane }) => lane && y >= top && y < top + LANE_HEIGHT);
  return row?.lane?.findLast((bar) => {
    const [left, right] = extent(scene, bar.start, bar.attempt.endedAt);
    return x >= left - 1 && x <= right + 1;
  });
}

/** Paints one frame. */
export class TimelinePainter {
  private readonly colors: Record<Color, string>;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly scene: Scene,
  ) {
    const style = getComputedStyle(context.canvas);
    this.colors = Object.fromEntries(COLORS.map((name) => [name, style.getPropertyValue(name)])) as typeof this.colors;
    context.font = `11px ${style.fontFamily}`;
    context.textBaseline = 'middle';
  }

  paint(): void {
    const height = timelineHeight(this.scene.lanes);
    for (const { x, label } of this.scene.scale.ticks()) {
      this.fill('--line', Math.round(x), 4, 1, height, 0.6);
      if (x + this.context.measureText(label).width + 4 < this.scene.scale.width) this.text(label, x + 4, 10, 0.7);
    }
    for (const { top, cluster, lane } of rowsOf(this.scene.lanes)) {
      if (lane) this.paintLane(lane, top);
      else this.paintCluster(cluster, top);
    }
  }

  private paintCluster({ name, events }: ClusterLanes, top: number): void {
    const timeOf = (...statuses: ClusterStatus[]): number | undefined => {
      const event = events.find((candidate) => statuses.includes(candidate.status));
      return event && Date.parse(event.time);
    };
    const [addedAt, removedAt] = [timeOf('starting', 'recovering'), timeOf('suspended', 'isolated')];
    const hasDied = timeOf('suspending', 'isolating') === undefined;
    const [left, right] = extent(this.scene, addedAt ?? this.scene.run.startedAt, removedAt);
    const y = top + CLUSTER_HEIGHT - 6;
    this.fill('--idle', left, y, right - left, 2);
    const [isAdded, isRemoved] = [addedAt !== undefined, removedAt !== undefined];
    if (isAdded) this.fill('--busy', left, y - 4, 3, 10);
    if (isRemoved) this.fill(hasDied ? '--bad' : '--idle', right - 3, y - 4, 3, 10);

    const widthOf = (text: string): number => this.context.measureText(text).width + 6;
    const label = `${name}${events[0]?.elastic ? ' (elastic)' : ''}${isAdded ? ' added' : ''}`;
    const labelLeft = Math.max(0, Math.min(left + 6, this.scene.scale.width - widthOf(label)));
    this.text(label, labelLeft, y - 8, 0.85);
    if (isRemoved) this.text('removed', Math.max(right - widthOf('removed'), labelLeft + widthOf(label)), y - 8, 0.85);
  }

  private paintLane(lane: Bar[], top: number): void {
    const { scene } = this;
    const notable: Bar[] = [];
    let paintedTo = -Infinity;
    for (const bar of lane) {
      const [left, right] = extent(scene, bar.start, bar.attempt.endedAt);
      if (right < 0) continue;
      if (left > scene.scale.width) break;
      const isPlain = bar.attempt.status === 'completed' && bar.waits.length === 0 && !this.isSelected(bar);
      if (!isPlain) notable.push(bar);
      // Thousands of bars may share the pixels, and one a pixel is enough.
      else if (right - paintedTo >= 1) {
        this.paintBar(bar, top, paintedTo);
        paintedTo = right;
      }
    }
    for (const bar of notable) this.paintBar(bar, top);
  }

  private paintBar(bar: Bar, top: number, from = -Infinity): void {
    const { scene, context } = this;
    const { status, endedAt } = bar.attempt;
    const [start, right] = extent(scene, bar.start, endedAt);
    const left = Math.max(start, from, -2);
    const full = Math.min(right, scene.scale.width + 2) - left;
    const width = full > 4 ? full - 1 : Math.max(full, status === 'completed' ? 1 : 2);
    const color = status === 'running' && scene.run.status !== 'running' ? '--idle' : BAR_COLORS[status];
    const isLabelled = width >= MIN_LABELLED_WIDTH;
    this.fill(color, left, top, width, BAR_HEIGHT, isLabelled || status === 'completed' ? 0.4 : 1);
    if (width > 4) this.fill(color, left + width - 2, top, 2, BAR_HEIGHT);
    for (const wait of bar.waits) {
      const [waitLeft, waitRight] = extent(scene, wait.start, wait.end);
      context.clearRect(waitLeft, top, waitRight - waitLeft, BAR_HEIGHT);
      this.fill('--warning', waitLeft, top, waitRight - waitLeft, BAR_HEIGHT, 0.3);
      this.fill('--warning', waitLeft, top, 2, BAR_HEIGHT);
    }
    if (isLabelled) this.label(bar, left, top, width);
    if (this.isSelected(bar)) {
      context.strokeStyle = this.colors['--vscode-foreground'];
      context.strokeRect(left - 0.5, top - 0.5, width + 1, BAR_HEIGHT + 1);
    }
  }

  private label({ stage, task }: Bar, left: number, top: number, width: number): void {
    const { context } = this;
    const text = stage.tasks.length > 1 ? `${stage.title} ${task + 1}` : stage.title;
    const fitting = [text, ...(stage.tasks.length > 1 ? [String(task + 1)] : [])].find(
      (candidate) => context.measureText(candidate).width < width - 10,
    );
    if (fitting) this.text(fitting, Math.max(left, 0) + 5, top + BAR_HEIGHT / 2 + 0.5, 1);
  }

  private isSelected({ stage, task }: Bar): boolean {
    return stage.tasks[task] === this.scene.selected;
  }

  private fill(color: Color, x: number, y: number, width: number, height: number, alpha = 1): void {
    Object.assign(this.context, { fillStyle: this.colors[color], globalAlpha: alpha }).fillRect(x, y, width, height);
  }

  private text(text: string, x: number, y: number, alpha: number): void {
    Object.assign(this.context, { fillStyle: this.colors['--vscode-foreground'], globalAlpha: alpha }).fillText(
      text,
      x,
      y,
    );
  }
}

/** Each cluster's own row, then its lanes. */
function rowsOf({ clusters }: Lanes): { top: number; cluster: ClusterLanes; lane?: Bar[] }[] {
  let bottom = AXIS_HEIGHT;
  const next = (height: number): number => (bottom += height) - height;
  return [...clusters.values()].flatMap((cluster) => [
    { top: next(CLUSTER_HEIGHT), cluster },
    ...cluster.lanes.map((lane) => ({ top: next(LANE_HEIGHT) + 2, cluster, lane })),
  ]);
}

function extent({ scale, run, now }: Scene, start: number, end = now): [left: number, right: number] {
  return [scale.xOf(start - run.startedAt), scale.xOf(end - run.startedAt)];
}
