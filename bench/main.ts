import { cpus, totalmem } from 'node:os';
import { build } from '../scripts/build';
import { runMain } from '../scripts/support/main';
import { measureEditor } from './editor';
import { measureEngines } from './engines';
import { measureTransfer } from './transfer';

const suites = { transfer: measureTransfer, editor: measureEditor, engines: measureEngines };

runMain(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
  const unknown = names.find((name) => !(name in suites));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". They are: ${Object.keys(suites).join(', ')}.`);
  await build();
  console.log(
    `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`,
  );
  for (const suite of names) {
    for (const { name, value, unit } of await suites[suite]()) {
      console.log(`${value.toFixed(unit === 's' || unit === 'x' ? 2 : 0).padStart(8)} ${unit.padEnd(3)} ${name}`);
    }
  }
  // Exiting ends the throwaway servers.
  process.exit(0);
});
