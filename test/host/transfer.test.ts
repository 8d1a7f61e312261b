import { createConnection, type RowDataPacket } from 'mysql2/promise';
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { formatAddress, parseAddress, secretKey, type MysqlAddress } from '../../src/core/mysql/address';
import { Workbench } from '../../src/core/workbench';
import { saveConnection } from '../../src/core/workspace/config';
import { Passwords } from '../../src/editor/connections/passwords';
import { PlanDocuments } from '../../src/editor/transfer/plan-documents';
import { transferStarter } from '../../src/editor/transfer/start-transfer';
import { eventually } from '../support/eventually';
import { inWorkspace, lakedeck, openFile } from './documents';

const url = process.env.LAKEDECK_TEST_MYSQL_URL ?? '';

/** An extension's real SecretStorage is out of a test's reach; the browser tests go through it. */
function secretsWith(address: MysqlAddress, password: string | undefined): vscode.SecretStorage {
  const get = async (key: string) => (key === secretKey(address) ? password : undefined);
  return { get } as unknown as vscode.SecretStorage;
}

(url ? describe : describe.skip)('startTransfer', () => {
  let workbench: Workbench;
  let address: MysqlAddress;

  before(async () => {
    const root = inWorkspace('');
    const extension = vscode.extensions.getExtension('lakedeck.lakedeck')?.extensionPath;
    workbench = new Workbench({ root, workerPath: `${extension}/dist/worker.js` });
    address = parseAddress(url, root);
    await saveConnection(root, 'shop', formatAddress(address));
    await openFile('make.sql', `COPY (SELECT 9007199254740993 AS id) TO '${inWorkspace('ids.parquet')}'`);
    await lakedeck('runFile');
  });

  after(() => workbench.dispose());

  function transfer(to: string, password: string | undefined) {
    const chooser = { existing: async (engine: string) => engine };
    const start = transferStarter(
      workbench,
      chooser,
      new Passwords(secretsWith(address, password)),
      new PlanDocuments(),
    );
    return start({ spec: { from: 'ids.parquet', to, table: 'ids' }, folder: workbench.root });
  }

  it('loads a named connection with its stored password', async () => {
    const end = await transfer('shop', address.password);
    assert.equal(end.status, 'completed', end.message);
    const connection = await createConnection(url);
    try {
      const [rows] = await connection.query<RowDataPacket[]>('SELECT CAST(id AS CHAR) AS id FROM ids');
      assert.deepEqual(rows, [{ id: '9007199254740993' }]);
    } finally {
      await connection.end();
    }
  });

  it('reports a refused password as a bad login', async () => {
    const end = await transfer('shop', 'not the password');
    assert.deepEqual([end.status, end.details.badLogin], ['failed', true]);
  });

  it('asks instead of sending a stored password as another user, and Escape cancels', async () => {
    await saveConnection(workbench.root, 'edited', formatAddress({ ...address, user: 'someone_else' }));
    let status: string | undefined;
    void transfer('edited', address.password).then((end) => (status = end.status));
    await eventually(async () => {
      await vscode.commands.executeCommand('workbench.action.closeQuickOpen');
      assert.equal(status, 'cancelled');
    });
  });
});
