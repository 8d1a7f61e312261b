import { rmSync } from 'node:fs';
import { Failure, messageOf } from '../protocol/failure';
import { connect } from '../protocol/rpc';
import type { HostApi, WorkerApi, WorkerOptions } from '../protocol/worker';

let scratch: string | undefined;

const api: Partial<WorkerApi> = {
  async start(options: WorkerOptions): Promise<void> {
    scratch = options.scratch;
    const { serve } = await import('./serve').catch((error: unknown) => {
      const cause = messageOf(error).split('\n')[0] ?? '';
      throw new Failure(`DuckDB's library for ${process.platform}-${process.arch} did not load: ${cause}`);
    });
    Object.assign(api, await serve(options, host));
  },
};

const host = connect<HostApi>(api, {
  post: (message) => process.send?.(message, undefined, {}, () => undefined),
  on: (listener) => process.on('message', listener),
});

// Ctrl+C in a terminal reaches this process too, and the host decides what it means.
process.on('SIGINT', () => undefined);

// The channel closes when the host stops the worker or dies. A plain exit would wait for running queries.
process.on('disconnect', () => {
  try {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
});
