import path from 'node:path';
import { distFolder } from '../../scripts/support/paths';
import { runScript } from '../../src/core/sql/run-script';
import { splitStatements } from '../../src/core/sql/statements';
import { runTransfer } from '../../src/core/transfer/run-transfer';
import { Workbench } from '../../src/core/workbench';
import { configSchema } from '../../src/core/workspace/config';
import { tempFolder } from './folders';

export const fixtures = path.join(__dirname, '../fixtures/files');

/** The core in this process with a real worker, which is quicker than a command for each step. */
export class TestWorkbench extends Workbench {
  constructor(root = tempFolder('workbench'), workerPath = path.join(distFolder, 'worker.js')) {
    super({ root, workerPath });
  }

  /** Takes what a lakedeck.json would hold. */
  configure(config) {
    return this.manager.configure(configSchema.parse(config));
  }

  /** Starts a script. `states` has each statement's latest state. */
  script(sql, options = {}) {
    const states = [];
    const onStatement = (index, state) => void (states[index] = state);
    const statements = splitStatements(sql);
    return { states, run: runScript(this, { title: 'test', statements, folder: this.root, onStatement, ...options }) };
  }

  /** Runs a script, and returns its last statement's rows as text. */
  async sql(sql, options = {}) {
    const { states, run } = this.script(sql, options);
    const { status, message } = await run.done;
    if (status !== 'completed') throw new Error(message);
    const { result, rowCount } = states.at(-1);
    const rows = (await result?.page({ offset: 0, limit: rowCount, clip: false })) ?? [];
    await Promise.all(states.map((state) => state.result?.release()));
    return rows;
  }

  /** Starts a transfer to a URL that holds its password, the warehouse or a path. */
  startTransfer(spec, options = {}) {
    return runTransfer(this, { spec, folder: this.root, credentials: async (address) => address, ...options });
  }

  /** Gives `{ status, message }`. */
  transfer(spec, options = {}) {
    return this.startTransfer(spec, options).done;
  }
}

/** A workbench for the enclosing suite. */
export function useWorkbench() {
  const workbench = new TestWorkbench();
  after(() => workbench.dispose());
  return workbench;
}
