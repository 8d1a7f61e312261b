import assert from 'node:assert/strict';
import path from 'node:path';
import { formatAddress, parseAddress, secretKey } from '../../src/core/mysql/address';
import { withoutPassword } from '../../src/core/transfer/target';

const folder = path.resolve('/project');
const parse = (url: string) => parseAddress(url, folder);

describe('A connection’s URL', () => {
  it('gives its parts, decoded', () => {
    assert.deepEqual(parse('mariadb://a%40b:p%2F%3F%23%25@[::1]:3307/my%20db/'), {
      host: '::1',
      port: 3307,
      user: 'a@b',
      password: 'p/?#%',
      database: 'my db',
      tls: { mode: 'off' },
    });
    assert.equal(parse('mysql://me@localhost/db').port, 3306);
  });

  const choices = {
    'LocalHost/db': { mode: 'off' },
    '127.0.0.2/db': { mode: 'off' },
    'db.example.com/db': { mode: 'verify' },
    '192.0.2.1/db': { mode: 'verify' },
    '127.0.0.1.example.com/db': { mode: 'verify' },
    'localhost.example.com/db': { mode: 'verify' },
    'db.example.com/db?ssl-mode=disabled': { mode: 'off' },
    'localhost/db?ssl-mode=VERIFY_IDENTITY': { mode: 'verify' },
    'localhost/db?ssl-ca=certs/ca.pem': { mode: 'verify', caFile: path.join(folder, 'certs/ca.pem') },
  };
  for (const [place, tls] of Object.entries(choices)) {
    it(`has TLS ${tls.mode} for ${place}, and prints as itself without the password`, () => {
      const { password, ...address } = parse(`mysql://me:hush@${place}`);
      assert.deepEqual(address.tls, tls);
      assert.deepEqual(parse(formatAddress({ ...address, password })), address);
    });
  }

  const wrong = [
    'mysql://me:hush@host',
    'mysql://:hush@host/db',
    'postgres://me:hush@host/db',
    'mysql://me:hush/x@host/db',
    'mysql://me:1/hush@host/db',
    'mysql://me:1?hush@host/db',
    'mysql://me:1#hush@host/db',
    'mysql://me:hush%@host/db',
    'mysql://me:a@b/c?hush@host/db',
    'mysql://me:hush@host/db?ssl-mode=PREFERRED',
    'mysql://me:hush@host/db?ssl-mode=DISABLED&ssl-ca=ca.pem',
    'mysql://me@host/db?password=hush',
  ];
  for (const url of wrong) {
    it(`is refused, and its password neither repeated nor logged: ${url}`, () => {
      assert.throws(
        () => parse(url),
        ({ message }: Error) => /URL|ssl-mode/.test(message) && !message.includes('hush'),
      );
      assert.doesNotMatch(withoutPassword({ from: 'a', to: url }).to, /hush/);
    });
  }

  it('binds a stored password to the host, port, user and TLS, and not to the database', () => {
    const keyOf = (url: string) => secretKey(parse(`mysql://${url}`));
    const others = ['me@b/db', 'me@a:1/db', 'you@a/db', 'me@a/db?ssl-mode=DISABLED', 'me@a/db?ssl-ca=ca.pem'];
    assert.equal(new Set(['me@a/db', ...others].map(keyOf)).size, 6);
    assert.equal(keyOf('me@a/db'), keyOf('me:hush@A:3306/other'));
  });
});
