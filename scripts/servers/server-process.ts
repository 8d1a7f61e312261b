import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Program } from '../programs/program';
import { atExit } from '../support/cleanup';

export const loopback = '127.0.0.1';

const startTimeLimitMs = 90_000;

export function freePort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const probe = createServer().on('error', reject);
    probe.listen(0, loopback, () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => resolve(port));
    });
  });
}

/** A background program that logs to a file, and dies with its children when this process ends. */
export class ServerProcess {
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private running = true;
  private spawnError?: Error;

  constructor(
    private readonly program: Program,
    args: string[],
    private readonly logFile: string,
  ) {
    const log = openSync(logFile, 'a');
    this.child = spawn(program.path, args, {
      env: { ...process.env, ...program.env },
      stdio: ['ignore', log, log],
      // A process group of its own lets one signal reach its children too.
      detached: process.platform !== 'win32',
    });
    closeSync(log);
    this.ended = new Promise<void>((resolve) => {
      this.child.on('error', (error) => (this.spawnError = error));
      this.child.on('close', () => {
        this.running = false;
        resolve();
      });
    });
    atExit(() => this.signal('SIGKILL'));
  }

  /** Tries `probe` until it succeeds. Fails with the log's end if the program exits or takes too long. */
  async waitUntilReady(probe: () => Promise<unknown>): Promise<void> {
    const deadline = Date.now() + startTimeLimitMs;
    for (;;) {
      try {
        await probe();
        return;
      } catch (error) {
        if (this.running && Date.now() < deadline) {
          await delay(50);
          continue;
        }
        await this.end('SIGKILL');
        const reason = this.spawnError?.message ?? readFileSync(this.logFile, 'utf8').slice(-3000);
        throw new Error(`${this.program.path} did not start:\n${reason}`, { cause: error });
      }
    }
  }

  async end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    this.signal(signal);
    await this.ended;
  }

  private signal(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    if (!this.running || pid === undefined) return;
    try {
      process.kill(process.platform === 'win32' ? pid : -pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}
