import { fork, type ChildProcess } from 'node:child_process';
import type { ClusterStatus } from '../../protocol/events';
import { detailsOf, Failure, messageOf } from '../../protocol/failure';
import { connect, type Remote } from '../../protocol/rpc';
import type { HostApi, InputOf, OutputOf, ReportOf, WorkerApi, WorkKind } from '../../protocol/worker';
import { cancellable } from '../cancel';
import type { StateFolder } from '../workspace/state-folder';
import { makeScratch, removeScratch } from './scratch';

/** Work that ignores a cancel for this long is ended with its process, unless other work runs there. */
const CANCEL_GRACE_MS = 800;
const STOP_GRACE_MS = 2000;

export interface ClusterSetting {
  root: string;
  state: StateFolder;
  workerPath: string;
}

/** One worker process with DuckDB in it, from its start to its end. */
export class Cluster {
  status: ClusterStatus = 'starting';
  activeTasks = 0;
  readonly worker: Remote<WorkerApi>;
  /** Rejects if the process can't start. */
  readonly started: Promise<void>;
  private readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private readonly calls = new Map<number, (report: never) => void>();
  private lastCall = 0;
  private lastOutput = '';

  constructor(
    readonly name: string,
    { root, state, workerPath }: ClusterSetting,
    private readonly onStatus: (cluster: Cluster, reason?: string) => void,
  ) {
    const scratch = makeScratch(state);
    this.child = fork(workerPath, {
      cwd: root,
      execArgv: [],
      env: workerEnvironment(),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.stderr?.on(
      'data',
      (chunk: Buffer) => (this.lastOutput = (this.lastOutput + chunk.toString()).slice(-2000)),
    );
    const host: HostApi = { report: (call, report) => this.calls.get(call)?.(report as never) };
    this.worker = connect<WorkerApi>(host, {
      // A message to a dead process needs no error of its own: the exit rejects every open call.
      post: (message) => this.child.send(message as object, () => undefined),
      on: (listener) => this.child.on('message', listener),
    });
    this.ended = new Promise<string>((resolve) => {
      this.child.once('exit', (code, signal) => {
        resolve(signal ?? `exit code ${code ?? 0}`);
      });
      this.child.on('error', (error) => {
        resolve(error.message);
      });
    }).then((cause) => this.end(cause, scratch));
    this.started = this.worker.start({ root, warehouseFile: state.warehouseFile, scratch }).then(
      () => {
        if (this.status === 'starting') this.setStatus('running');
      },
      (error: unknown) => {
        void this.stop();
        throw new Failure(`The engine could not start. ${messageOf(error)}`);
      },
    );
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async perform<Kind extends WorkKind>(
    kind: Kind,
    input: InputOf<Kind>,
    signal: AbortSignal,
    onReport: (report: ReportOf<Kind>) => void = () => undefined,
  ): Promise<OutputOf<Kind>> {
    if (this.worker.$closed) throw new Failure(`Cluster ${this.name} has stopped.`, { clusterLost: true });
    const call = ++this.lastCall;
    let deadline: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      this.worker.cancel(call).catch(() => undefined); // The cancelled call reports a dead worker.
      deadline = setTimeout(() => this.calls.size === 1 && this.child.kill('SIGKILL'), CANCEL_GRACE_MS);
    };
    this.calls.set(call, onReport);
    try {
      return (await cancellable(signal, cancel, () => this.worker.perform(call, kind, input))) as OutputOf<Kind>;
    } catch (error) {
      // A worker whose DuckDB has broken says so, and is replaced.
      if (detailsOf(error).clusterLost) await this.stop();
      throw error;
    } finally {
      clearTimeout(deadline);
      this.calls.delete(call);
    }
  }

  async stop(): Promise<void> {
    if (this.status === 'starting' || this.status === 'running') this.setStatus('suspending');
    if (this.child.connected) this.child.disconnect();
    const deadline = setTimeout(() => this.child.kill('SIGKILL'), STOP_GRACE_MS);
    await this.ended;
    clearTimeout(deadline);
  }

  private async end(cause: string, scratch: string): Promise<void> {
    const reason =
      this.status === 'suspending'
        ? undefined
        : `The process of cluster ${this.name} died (${cause}). ${this.lastOutput}`.trim();
    this.setStatus('suspended', reason);
    this.worker.$close(new Failure(reason ?? `Cluster ${this.name} was stopped.`, { clusterLost: true }));
    await removeScratch(scratch).catch(() => undefined); // A later start sweeps it up.
  }

  private setStatus(status: ClusterStatus, reason?: string): void {
    this.status = status;
    this.onStatus(this, reason);
  }
}

function workerEnvironment(): NodeJS.ProcessEnv {
  const withoutSecrets = Object.entries(process.env).filter(
    ([name]) => !/^LAKEDECK_(PASSWORD|CONNECTION_)/i.test(name),
  );
  // Each DuckDB call holds a pool thread; with Node's four, a page would wait behind running queries.
  return { ...Object.fromEntries(withoutSecrets), ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: '32' };
}
