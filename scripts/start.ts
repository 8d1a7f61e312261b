import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { build } from './build';
import { examplesFolder, lakedeck } from './example/cli';
import { openExampleInEditor } from './example/editor';
import { transferOrders } from './example/transfer';
import { runMain } from './support/main';

const heading = (text: string) => console.log(`\n== ${text} ==\n`);

runMain(async () => {
  await build();

  heading('Generate some orders as Parquet');
  await mkdir(path.join(examplesFolder, 'data', 'orders'), { recursive: true });
  await lakedeck(['sql', 'generate.sql']);

  heading('Query them');
  await lakedeck(['sql', 'orders.sql']);

  heading('Transfer them');
  const database = await transferOrders();

  if (process.stdin.isTTY && process.stdout.isTTY) {
    heading('Try it in the editor');
    if (database) console.log(`Until you finish, ${database.url} takes the password ${database.password}`);
    await openExampleInEditor();
  }
  // Exiting ends the throwaway servers.
  process.exit(0);
});
