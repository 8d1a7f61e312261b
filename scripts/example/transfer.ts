import { startMysql, type MysqlServer } from '../servers/mysql';
import { lakedeck } from './cli';

export interface ExampleDatabase {
  /** Without the password. */
  url: string;
  password: string;
}

const database = 'shop';
const transfer = ['transfer', '--from', 'data/orders', '--table', 'orders'];
const totals = 'SELECT count(*), sum(amount) FROM orders';
const shownColumns = ['order_id', 'city', 'product', 'amount', 'ordered_at'];
const firstRows = `SELECT ${shownColumns.join(', ')} FROM orders ORDER BY order_id LIMIT 5`;

/** Loads the orders and reads some back. Returns the throwaway database, or nothing if the warehouse stood in. */
export async function transferOrders(): Promise<ExampleDatabase | undefined> {
  const server = await startAnyServer();
  if (server) return loadIntoServer(server);

  console.log('Loading into the embedded warehouse instead.');
  await lakedeck([...transfer, '--to', 'warehouse', '--mode', 'replace']);
  await lakedeck(['sql', '-e', `${firstRows}; ${totals}`]);
  return undefined;
}

async function startAnyServer(): Promise<MysqlServer | undefined> {
  for (const flavor of ['mysql', 'mariadb'] as const) {
    try {
      return await startMysql(flavor);
    } catch (error) {
      console.log(`No ${flavor} server: ${(error as Error).message}`);
    }
  }
  return undefined;
}

async function loadIntoServer(server: MysqlServer): Promise<ExampleDatabase> {
  const url = `mysql://${server.user}@${server.host}:${server.port}/${database}`;
  await server.query(`CREATE DATABASE ${database}`);
  await lakedeck([...transfer, '--to', url], { LAKEDECK_PASSWORD: server.password });

  const [[count, amount] = []] = await server.query(totals, database);
  console.log(`\nRead back from ${server.flavor}: ${count} orders worth ${amount}. The first five:`);
  const rows = await server.query(firstRows, database);
  console.table(rows.map((row) => Object.fromEntries(shownColumns.map((name, index) => [name, row[index]]))));
  return { url, password: server.password };
}
