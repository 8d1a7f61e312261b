import { Failure, messageOf } from '../../protocol/failure';
import type { MysqlAddress } from '../../protocol/mysql';
import { serverName } from './address';

export const ERRNO = {
  accessDenied: 1045,
  noSuchDatabase: 1049,
  duplicateKey: 1062,
  noSuchThread: 1094,
  noSuchTable: 1146,
} as const;

const TOO_MANY_CONNECTIONS = [1040, 1203, 1226];
const NOT_READY_OR_STOPPING = [1047, 1053];
const BROKEN_KILLED_OR_IDLE = [1152, 1158, 1159, 1160, 1161, 1184, 1317, 1927, 3169, 4031];
const LOST_TO_ANOTHER_TRANSACTION = [1020, 1205, 1213, 3101];
const TRANSIENT_ERRNOS = new Set([
  ...TOO_MANY_CONNECTIONS,
  ...NOT_READY_OR_STOPPING,
  ...BROKEN_KILLED_OR_IDLE,
  ...LOST_TO_ANOTHER_TRANSACTION,
]);
const NETWORK_CODE =
  /^(PROTOCOL_(CONNECTION_LOST|SEQUENCE_TIMEOUT)|E(CONN\w+|PIPE|TIMEDOUT|HOSTUNREACH|NET\w+|NOTFOUND|AI_AGAIN))$/;
/** No right on the database, table or column, or a statement that needs SUPER. */
const DENIED_ERRNOS = new Set([1044, 1142, 1143, 1227]);

/** A failure that the server, or the way to it, reported. */
export class MysqlFailure extends Failure {
  constructor(
    message: string,
    readonly errno: number | undefined,
    transient: boolean,
  ) {
    super(message, { transient, badLogin: errno === ERRNO.accessDenied });
  }
}

/** No MySQL server has answered at the address. */
export class Unreached extends Failure {}

export function errnoOf(error: unknown): number | undefined {
  return error instanceof MysqlFailure ? error.errno : undefined;
}

export function isDenied(error: unknown): boolean {
  return DENIED_ERRNOS.has(errnoOf(error) ?? 0);
}

/** Errors 1290 and 1836. By their words, since 1290 serves other options too, and a worker passes on no number. */
export function isReadOnly(error: unknown): boolean {
  return /^MySQL at \S+ (The \w+ server is running with the --(super-)?read-only|Running in read-only mode)/.test(
    messageOf(error),
  );
}

export function explainMysqlError(error: unknown, address: MysqlAddress): Failure {
  if (error instanceof Failure) return error;
  const { code = '', errno = 0 } = error as { code?: string; errno?: number };
  const [server, message] = [serverName(address), messageOf(error) || code];
  if (NETWORK_CODE.test(code) || message.includes('closed state')) {
    return new MysqlFailure(`No connection to MySQL at ${server}: ${message}`, undefined, true);
  }
  if (code === 'HANDSHAKE_NO_SSL_SUPPORT') {
    return new Failure(`MySQL at ${server} offers no TLS. To connect without it, add ?ssl-mode=DISABLED to the URL.`);
  }
  if (code === 'HANDSHAKE_SSL_ERROR') {
    const remedy = 'If its certificate comes from your own authority, add ?ssl-ca=FILE to the URL.';
    if (/socket|ECONNRESET/.test(message))
      return new MysqlFailure(`No connection to MySQL at ${server}: ${message}`, undefined, true);
    return new Failure(`TLS with MySQL at ${server} could not be verified: ${message}. ${remedy}`);
  }
  if (/public key/i.test(message)) {
    return new Failure(
      `This login to ${server} needs TLS, or the password could be read on the way. Take ssl-mode=DISABLED out of the URL.`,
    );
  }
  return new MysqlFailure(`MySQL at ${server}: ${message}`, errno, TRANSIENT_ERRNOS.has(errno));
}
