import { detailsOf, Failure, messageOf } from '../../protocol/failure';
import type { StatementReport } from '../../protocol/worker';
import { countOf } from '../../protocol/wording';
import type { Run } from '../runs/run';
import { Stage, type Attempt } from '../runs/stage';
import type { Workbench } from '../workbench';
import { Result } from './result';
import { traitsOf } from './statement-traits';
import type { Statement } from './statements';

/** On a private engine, a statement whose cluster dies runs again on another. */
const ATTEMPTS = 4;

export interface StatementState {
  status: 'queued' | 'running' | 'completed' | 'failed' | 'cancelled' | 'skipped';
  elapsedMs: number;
  /** The rows that can be paged so far. */
  rowCount: number;
  rowsChanged?: number;
  waitingFor?: string;
  /** Set with the first rows, and anew if the statement runs again. Whoever receives it releases it. */
  result?: Result;
  /** The span counts as the statements' offsets do. */
  error?: { message: string; span: { start: number; end: number } };
}

export interface Script {
  title: string;
  statements: Statement[];
  /** Where relative paths start. */
  folder: string;
  /** Scripts of one session share temporary tables, settings and a transaction. */
  session?: string;
  engine?: string;
  /** Takes what it needs of a complete result, as a part of the task, so that it is tried again if the cluster dies. */
  collect?(result: Result, rowCount: number): Promise<void>;
  /** The next statement waits for what this returns at a statement's end. */
  onStatement(index: number, state: StatementState): void | Promise<void>;
}

/** Runs statements in order, each as a task, up to the first that fails. */
export function runScript(workbench: Workbench, script: Script): Run {
  const { title, statements } = script;
  return workbench.startRun({ kind: 'sql', title }, script.engine, async (run) => {
    // The SQL itself may hold secrets, so the log has only each statement's first word.
    const tasks = statements.map(
      ({ text }, index) => `${index + 1}. ${/^[a-z]*/i.exec(text)?.[0].toUpperCase() ?? ''}`,
    );
    const session = script.session ?? run.id;
    const stage = new Stage(run, 'statements', { title: 'Running', tasks, session, maxFailures: ATTEMPTS });
    let started = 0;
    let wasRolledBack: boolean;
    try {
      for (const statement of statements) await runStatement({ script, run, stage, session }, statement, started++);
    } finally {
      for (let index = started; index < statements.length; index++) {
        await script.onStatement(index, { status: 'skipped', elapsedMs: 0, rowCount: 0 });
      }
      wasRolledBack = !script.session && (await run.engine.endSession(session));
    }
    if (wasRolledBack)
      throw new Failure(`${title} ends inside a transaction, which was rolled back. End it with COMMIT.`);
    return `Ran ${countOf(statements.length, 'statement')}.`;
  });
}

interface ScriptRun {
  script: Script;
  run: Run;
  stage: Stage;
  session: string;
}

async function runStatement(
  { script, run, stage, session }: ScriptRun,
  statement: Statement,
  index: number,
): Promise<void> {
  let state: StatementState = { status: 'queued', elapsedMs: 0, rowCount: 0 };
  let startedAt: number | undefined;
  const update = (change: Partial<StatementState>): void | Promise<void> => {
    state = { ...state, ...change, elapsedMs: startedAt === undefined ? 0 : performance.now() - startedAt };
    return script.onStatement(index, state);
  };

  const runAttempt = async (attempt: Attempt): Promise<number | undefined> => {
    const { cluster } = attempt;
    const id = `${run.id}/${index}`;
    const hadState = cluster.sessions.get(session);
    const onReport = (report: StatementReport): void => {
      if (report.type === 'waiting') void update({ waitingFor: report.for });
      else if (report.type === 'row-count') void update({ rowCount: report.rowCount });
      else void update({ rowCount: report.rowCount, result: new Result(cluster, id, report.columns, report.rows) });
    };
    startedAt = performance.now();
    void update({ status: 'running', result: undefined, rowCount: 0, waitingFor: undefined });
    const traits = traitsOf(statement.text);
    const isRepeatable = !run.engine.isPublic && !hadState && traits.isRepeatable;
    const once = isRepeatable ? { id, isRepeat: attempt.number > 1 } : undefined;
    try {
      const outcome = await attempt.perform(
        'statement',
        { session, sql: statement.text, folder: script.folder, result: id, once },
        onReport,
      );
      cluster.sessions.set(session, outcome.sessionState);
      attempt.progress(outcome.rowsChanged ?? state.rowCount, 0);
      if (state.result) await script.collect?.(state.result, state.rowCount);
      return outcome.rowsChanged;
    } catch (error) {
      if (isRepeatable || !detailsOf(error).clusterLost) throw error;
      const partDone = traits.isRepeatable ? undefined : 'What the statement wrote may be incomplete.';
      throw new Failure([messageOf(error), run.engine.sessions.takeLoss(session), partDone].filter(Boolean).join(' '));
    }
  };

  void update({});
  let rowsChanged: number | undefined;
  try {
    rowsChanged = await stage.task(index, runAttempt);
  } catch (error) {
    const details = detailsOf(error);
    const { start, end } = details.span ?? { start: 0, end: statement.text.length };
    const span = { start: statement.start + start, end: Math.min(statement.start + end, statement.end) };
    const message = messageOf(error);
    await update({
      waitingFor: undefined,
      ...(details.cancelled ? { status: 'cancelled' } : { status: 'failed', error: { message, span } }),
    });
    throw new Failure(message, { ...details, span });
  }
  await update({ status: 'completed', rowsChanged });
}
