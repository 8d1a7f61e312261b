import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startMysql, type MysqlServer } from '../../scripts/servers/mysql';
import { beforeOrSkip } from '../support/availability';
import { spawnLakedeck } from '../support/cli';
import { tempFolder } from '../support/folders';
import { loadingTests } from '../support/loading';
import { describeOnServer } from '../support/mysql';
import { fixtures, useWorkbench } from '../support/workbench';

const from = path.join(fixtures, 'two-rows.parquet');

function makeCertificate(folder: string, name: string, ...args: string[]): void {
  const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', `${name}.key`];
  const request = ['req', '-x509', '-days', '2', '-subj', `/CN=${name}`, '-out', `${name}.pem`];
  execFileSync('openssl', [...request, ...key, ...args], { cwd: folder, stdio: 'pipe' });
}

describe('TLS', () => {
  const workbench = useWorkbench();
  const inFolder = (name: string): string => path.join(workbench.root, name);
  let server: MysqlServer;
  let tables = 0;

  function present(certificate: string): void {
    for (const kind of ['pem', 'key']) copyFileSync(inFolder(`${certificate}.${kind}`), inFolder(`server.${kind}`));
  }

  async function transfer(certificate: string, host: string, options: string) {
    present(certificate);
    await server.query('ALTER INSTANCE RELOAD TLS');
    const to = `mysql://secure:hush@${host}:${server.port}/db?${options}`;
    const run = workbench.startTransfer({ from, to, table: `t${++tables}` });
    run.onEvent(({ type }) => type === 'retry' && run.cancel());
    return run.done;
  }

  beforeOrSkip(async () => {
    const signed = ['-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE', '-addext'];
    for (const authority of ['ca', 'other-ca']) makeCertificate(workbench.root, authority);
    makeCertificate(workbench.root, 'by-name', ...signed, 'subjectAltName=DNS:localhost');
    makeCertificate(workbench.root, 'by-address', ...signed, 'subjectAltName=IP:127.0.0.1');
    present('by-name');
    server = await startMysql('mysql', {
      args: [
        `--ssl-ca=${inFolder('ca.pem')}`,
        `--ssl-cert=${inFolder('server.pem')}`,
        `--ssl-key=${inFolder('server.key')}`,
      ],
    });
    await server.query(`CREATE DATABASE db; CREATE USER secure IDENTIFIED BY 'hush' REQUIRE SSL;
      GRANT ALL ON db.* TO secure`);
  });
  after(() => server?.stop());

  for (const [certificate, host, otherHost] of [
    ['by-name', 'localhost', '127.0.0.1'],
    ['by-address', '127.0.0.1', 'localhost'],
  ]) {
    it(`loads through a certificate for ${host}, and refuses it for ${otherHost}`, async () => {
      assert.match((await transfer(certificate, host, 'ssl-ca=ca.pem')).message, /^Loaded 2 rows/);
      assert.deepEqual(await server.query(`SELECT COUNT(*) FROM db.t${tables}`), [['2']]);
      const { message } = await transfer(certificate, otherHost, 'ssl-ca=ca.pem');
      assert.match(message, /could not be verified.*does not match/);
    });
  }

  for (const options of ['ssl-mode=VERIFY_IDENTITY', 'ssl-ca=other-ca.pem']) {
    it(`refuses an unknown authority, with ${options}`, async () => {
      assert.match((await transfer('by-name', 'localhost', options)).message, /could not be verified.*ssl-ca=FILE/);
    });
  }

  it('names a CA file that it can’t read', async () => {
    assert.match((await transfer('by-name', 'localhost', 'ssl-ca=none.pem')).message, /Can't read the CA file .*none/);
  });

  it('refuses a server that has none', async () => {
    await server.query(
      "SET GLOBAL ssl_ca = '', GLOBAL ssl_cert = '', GLOBAL ssl_key = ''; ALTER INSTANCE RELOAD TLS NO ROLLBACK ON ERROR",
    );
    const to = `${server.url('db')}?ssl-mode=VERIFY_IDENTITY`;
    assert.match((await workbench.transfer({ from, to, table: 't' })).message, /offers no TLS.*ssl-mode=DISABLED/);
  });
});

describeOnServer('mysql', 'A password', (server) => {
  loadingTests(server)('reaches no output, log, event, table or process argument', async (loading) => {
    const { password } = await server.started();
    const cwd = tempFolder('secret');
    const seen: string[] = [];
    const transfer = async (to: string, env = {}) => {
      const args = ['transfer', '--from', loading.folder, '--to', to, '--table', 't', '--again', '--events', 'events'];
      const { code, stdout, stderr } = await spawnLakedeck(args, { cwd, env }).finished;
      seen.push(stdout, stderr, readFileSync(path.join(cwd, 'events'), 'utf8'));
      return code;
    };
    loading.proxy.at(/^COMMIT/, () => {
      const [, pid] = /"pid":(\d+)/.exec(
        /.*"type":"cluster".*/.exec(readFileSync(path.join(cwd, 'events'), 'utf8'))[0],
      );
      if (process.platform === 'linux')
        seen.push(...['cmdline', 'environ'].map((name) => readFileSync(`/proc/${pid}/${name}`, 'utf8')));
      return 'after';
    });
    assert.equal(await transfer(loading.url.replace(`:${password}`, ''), { LAKEDECK_PASSWORD: password }), 0);
    assert.equal(await transfer(loading.url), 0);
    assert.equal(await transfer(loading.url.replace(password, `${password}x`)), 1);

    const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    seen.push(...files.map((file) => readFileSync(path.join(file.parentPath, file.name), 'utf8')));
    seen.push((await loading.query('SELECT * FROM _lakedeck_loads')).join());
    assert.match(seen.join(), /"type":"retry".*Access denied/s);
    assert.deepEqual(
      seen.filter((text) => text.includes(password)),
      [],
    );
  });
});
