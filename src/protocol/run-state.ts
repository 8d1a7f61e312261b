import type { ClusterEvent, EventOf, LogEvent, RunOutcome, TaskStatus } from './events';

export interface AttemptState {
  status: TaskStatus;
  queuedAt: number;
  startedAt?: number;
  endedAt?: number;
  cluster?: string;
  error?: string;
  retries: EventOf<'retry'>[];
}

export interface TaskState {
  label: string;
  /** That of the last attempt; `pending` before the first. */
  status: TaskStatus | 'pending';
  attempts: AttemptState[];
  rows: number;
  bytes: number;
}

export interface StageState {
  id: string;
  title: string;
  after: string[];
  tasks: TaskState[];
  counts: Record<TaskState['status'], number>;
  rows: number;
  bytes: number;
  expectedRows?: number;
  startedAt: number;
  /** The time of the stage's latest event. */
  updatedAt: number;
}

export interface RunProgress {
  stage: StageState;
  rowsPerSecond: number;
  /** From 0 to 1. */
  fraction: number;
  secondsLeft?: number;
}

/** What a run's events add up to. Trees, progress bars and the monitor all show this. */
export class RunState {
  readonly startedAt: number;
  endedAt?: number;
  /** `interrupted`: the owner died before the run ended. */
  status: RunOutcome | 'running' | 'interrupted' = 'running';
  message = '';
  readonly stages = new Map<string, StageState>();
  readonly clusterEvents: ClusterEvent[] = [];
  readonly notes: string[] = [];
  /** The tasks that are waiting to retry a write. */
  readonly waiting = new Map<TaskState, EventOf<'retry'>>();
  private lastEventTime?: string;

  constructor(readonly start: EventOf<'run-start'>) {
    this.startedAt = Date.parse(start.time);
  }

  apply(event: LogEvent): void {
    this.lastEventTime = event.time;
    switch (event.type) {
      case 'run-start':
        break;
      case 'cluster':
        this.clusterEvents.push(event);
        break;
      case 'note':
        this.notes.push(event.message);
        break;
      case 'stage':
        this.stages.set(event.stage, newStage(event));
        break;
      case 'run-end':
        this.status = event.status;
        this.message = event.message;
        this.endedAt = Date.parse(event.time);
        this.waiting.clear();
        break;
      default:
        this.applyToTask(event);
    }
  }

  /** Ends a run whose owner has died, at the last thing that is known of it. */
  interrupt(): void {
    this.status = 'interrupted';
    this.message = 'The window or command that ran this ended before the run did.';
    if (this.lastEventTime) this.endedAt = Date.parse(this.lastEventTime);
    this.waiting.clear();
  }

  /** How far a stage has come; by default the latest one. */
  progress(now: number, stage = [...this.stages.values()].at(-1)): RunProgress | undefined {
    if (!stage) return undefined;
    const active = this.status === 'running' && stage.counts.completed < stage.tasks.length;
    const seconds = ((active ? now : stage.updatedAt) - stage.startedAt) / 1000;
    const rowsPerSecond = seconds > 0 ? stage.rows / seconds : 0;
    if (!stage.expectedRows)
      return { stage, rowsPerSecond, fraction: stage.counts.completed / (stage.tasks.length || 1) };
    const secondsLeft = active && rowsPerSecond > 0 ? (stage.expectedRows - stage.rows) / rowsPerSecond : undefined;
    return { stage, rowsPerSecond, fraction: stage.rows / stage.expectedRows, secondsLeft };
  }

  private applyToTask(event: EventOf<'task' | 'progress' | 'retry'>): void {
    const stage = this.stages.get(event.stage);
    const task = stage?.tasks[event.task];
    if (!stage || !task) return;
    stage.updatedAt = Date.parse(event.time);
    this.waiting.delete(task);
    if (event.type === 'progress') {
      setAmounts(stage, task, event.rows, event.bytes);
    } else if (event.type === 'retry') {
      task.attempts.at(-1)?.retries.push(event);
      this.waiting.set(task, event);
      setAmounts(stage, task, 0, 0);
    } else {
      applyAttempt(stage, task, event);
    }
  }
}

function newStage(event: EventOf<'stage'>): StageState {
  const startedAt = Date.parse(event.time);
  return {
    id: event.stage,
    title: event.title,
    after: event.after,
    tasks: event.tasks.map((label) => ({ label, status: 'pending', attempts: [], rows: 0, bytes: 0 })),
    counts: { pending: event.tasks.length, queued: 0, running: 0, completed: 0, failed: 0, cancelled: 0 },
    rows: 0,
    bytes: 0,
    expectedRows: event.rows,
    startedAt,
    updatedAt: startedAt,
  };
}

function applyAttempt(stage: StageState, task: TaskState, event: EventOf<'task'>): void {
  const time = Date.parse(event.time);
  const attempt = (task.attempts[event.attempt - 1] ??= { status: event.status, queuedAt: time, retries: [] });
  stage.counts[task.status]--;
  stage.counts[event.status]++;
  task.status = attempt.status = event.status;
  attempt.cluster ??= event.cluster;
  attempt.error = event.error;
  if (event.status === 'running') attempt.startedAt = time;
  else if (event.status !== 'queued') attempt.endedAt = time;
  if (event.status === 'failed' || event.status === 'cancelled') setAmounts(stage, task, 0, 0);
}

function setAmounts(stage: StageState, task: TaskState, rows: number, bytes: number): void {
  stage.rows += rows - task.rows;
  stage.bytes += bytes - task.bytes;
  task.rows = rows;
  task.bytes = bytes;
}
