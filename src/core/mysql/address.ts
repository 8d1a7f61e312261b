import { isIPv4 } from 'node:net';
import { resolve } from 'node:path';
import { Failure } from '../../protocol/failure';
import type { MysqlAddress, TlsChoice } from '../../protocol/mysql';

export type { MysqlAddress, TlsChoice };

const FORM = 'mysql://USER@HOST:PORT/DATABASE';

export function isMysqlUrl(text: string): boolean {
  return /^(mysql|mariadb):\/\//i.test(text);
}

export function isLoopback(host: string): boolean {
  return host.toLowerCase() === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** A CA file's path is relative to `folder`. No message repeats the URL, which may hold a password. */
export function parseAddress(text: string, folder: string): MysqlAddress {
  const url = isMysqlUrl(text) && URL.canParse(text) ? new URL(text) : undefined;
  // An @ past the host means that a password's own / ? or # has ended the host early.
  if (!url?.hostname || url.hash || url.pathname.includes('@') || (url.search.includes('@') && !url.username)) {
    throw new Failure(
      `A connection's URL looks like ${FORM}. In a password, write / ? # and % as %2F %3F %23 and %25.`,
    );
  }
  const [user = '', password, database = ''] = [
    url.username,
    url.password,
    url.pathname.slice(1).replace(/\/$/, ''),
  ].map(decode);
  if (!user) throw new Failure(`The connection's URL names no user: ${FORM}.`);
  if (!database) throw new Failure(`The connection's URL names no database: ${FORM}.`);
  const host = url.hostname.replace(/^\[|\]$/g, '').toLowerCase();
  const tls = parseTls(url.searchParams, host, folder);
  return { host, port: Number(url.port || 3306), user, database, tls, ...(password && { password }) };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new Failure("In a connection's URL, write % as %25.");
  }
}

function parseTls(options: URLSearchParams, host: string, folder: string): TlsChoice {
  const unknown = [...options.keys()].find((name) => name !== 'ssl-mode' && name !== 'ssl-ca');
  // It is not named, since it may be the part of a password after a question mark.
  if (unknown !== undefined) throw new Failure("A connection's URL takes no options but ssl-mode and ssl-ca.");
  const caFile = options.get('ssl-ca');
  const mode = options.get('ssl-mode')?.toUpperCase() ?? (isLoopback(host) && !caFile ? 'DISABLED' : 'VERIFY_IDENTITY');
  if (mode === 'VERIFY_IDENTITY') return { mode: 'verify', ...(caFile && { caFile: resolve(folder, caFile) }) };
  if (mode === 'DISABLED' && !caFile) return { mode: 'off' };
  throw new Failure('ssl-mode is VERIFY_IDENTITY, with ssl-ca=FILE for your own authority, or DISABLED without one.');
}

export function serverName({ host, port }: MysqlAddress): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The address as a URL, without its password. */
export function formatAddress(address: MysqlAddress): string {
  const { host, user, database, tls } = address;
  const url = `mysql://${encodeURIComponent(user)}@${serverName(address)}/${encodeURIComponent(database)}`;
  if (tls.mode === 'off') return isLoopback(host) ? url : `${url}?ssl-mode=DISABLED`;
  if (tls.caFile) return `${url}?ssl-ca=${encodeURIComponent(tls.caFile).replaceAll('%2F', '/')}`;
  return isLoopback(host) ? `${url}?ssl-mode=VERIFY_IDENTITY` : url;
}

/** Binds a stored password to where and how it is sent, so that an edited workspace file can't redirect it. */
export function secretKey({ host, port, user, tls }: MysqlAddress): string {
  return JSON.stringify(['mysql', host, port, user, tls.mode, (tls.mode === 'verify' && tls.caFile) || '']);
}
