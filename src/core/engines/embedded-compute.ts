import { fork, type ChildProcess } from 'node:child_process';
import { totalmem } from 'node:os';
import { detailsOf, Failure, messageOf } from '../../protocol/failure';
import { connect, type Remote } from '../../protocol/rpc';
import type { HostApi, OutputOf, Resources, WorkerApi, WorkKind } from '../../protocol/worker';
import { cancellable } from '../cancel';
import type { StateFolder } from '../workspace/state-folder';
import type { Compute, WorkCall } from './compute';
import { makeScratch, removeScratch } from './scratch';

/** Work that ignores a cancel for this long is ended with its process, unless other work runs there. */
const CANCEL_GRACE_MS = 800;
const STOP_GRACE_MS = 2000;
const BYTES_PER_CU = 4 * 2 ** 30;
const USABLE_MEMORY = 0.8;

export interface EmbeddedOptions {
  root: string;
  state: StateFolder;
  workerPath: string;
  /** Absent for the public engine, which has the whole machine and is metered by what it scans. */
  cus: number | undefined;
}

/** One worker process with DuckDB in it, from its start to its end. */
export class EmbeddedCompute implements Compute {
  readonly worker: Remote<WorkerApi>;
  readonly ready: Promise<void>;
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private readonly calls = new Map<number, ((report: never) => void) | undefined>();
  private lastCall = 0;
  private lastOutput = '';
  private killer: NodeJS.Timeout | undefined;

  constructor({ root, state, workerPath, cus }: EmbeddedOptions) {
    const scratch = makeScratch(state);
    this.child = fork(workerPath, {
      cwd: root,
      // Its heap is small, and streaming makes for many collections, on which helper threads only waste the cores.
      execArgv: ['--single-threaded-gc'],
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
    const resources = cus === undefined ? undefined : resourcesOf(cus);
    this.ready = this.worker.start({
      root,
      warehouseFile: state.warehouseFile,
      scratch,
      resources,
      measuresScans: !resources,
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async perform<Kind extends WorkKind>({
    kind,
    input,
    signal,
    onReport,
  }: WorkCall<Kind>): Promise<{ output: OutputOf<Kind>; bytesRead: number }> {
    if (this.worker.$closed) throw new Failure(await this.ended, { clusterLost: true });
    const call = ++this.lastCall;
    let deadline: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      this.worker.cancel(call).catch(() => undefined); // The cancelled call reports a dead worker.
      deadline = setTimeout(() => this.calls.size === 1 && this.child.kill('SIGKILL'), CANCEL_GRACE_MS);
    };
    this.calls.set(call, onReport);
    try {
      const { output, bytesRead } = await cancellable(signal, cancel, () => this.worker.perform(call, kind, input));
      return { output: output as OutputOf<Kind>, bytesRead };
    } catch (error) {
      // A worker whose DuckDB has broken says so, and is replaced.
      if (detailsOf(error).clusterLost && !this.killer) {
        this.lastOutput ||= messageOf(error);
        this.stop();
        await this.ended;
      }
      throw error;
    } finally {
      clearTimeout(deadline);
      this.calls.delete(call);
    }
  }

  resize(cus: number): Promise<void> {
    return this.worker.resize(resourcesOf(cus));
  }

  stop(): void {
    if (this.child.connected) this.child.disconnect();
    this.killer ??= setTimeout(() => this.child.kill('SIGKILL'), STOP_GRACE_MS).unref();
  }

  private end(cause: string, scratch: string): string {
    const how = this.killer ? 'was stopped' : `died (${cause})`;
    const reason = `The cluster's process ${how}. ${this.lastOutput}`.trim();
    // The engine hears of the end first, so that a retry does not come back here.
    setImmediate(() => {
      this.worker.$close(new Failure(reason, { clusterLost: true }));
    });
    removeScratch(scratch).catch(() => undefined); // A later start sweeps it up.
    return reason;
  }
}

function resourcesOf(cus: number): Resources {
  return { threads: cus, memoryBytes: Math.floor(Math.min(cus * BYTES_PER_CU, totalmem() * USABLE_MEMORY)) };
}

function workerEnvironment(): NodeJS.ProcessEnv {
  const withoutSecrets = Object.entries(process.env).filter(
    ([name]) => !/^LAKEDECK_(PASSWORD|CONNECTION_)/i.test(name),
  );
  // Each DuckDB call holds a pool thread; with Node's four, a page would wait behind running queries.
  return { ...Object.fromEntries(withoutSecrets), ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: '96' };
}
