import { serverName, type MysqlAddress } from '../../core/mysql/address';
import { cancellation, detailsOf } from '../../protocol/failure';
import { withProgressIfSlow } from '../shared/slow-progress';
import { requireTrust } from '../shared/trust';

export const WRONG_PASSWORD = 'The server refused the login.';

export interface Login {
  /** With the password that worked. */
  address: MysqlAddress;
  tables: string[];
}

/** Connects and lists the tables, asking for another password for as long as the server refuses it. */
export async function logIn(address: MysqlAddress, askAgain: () => Promise<MysqlAddress>): Promise<Login> {
  try {
    return { address, tables: await listTablesWithProgress(address) };
  } catch (error) {
    if (!detailsOf(error).badLogin) throw error;
    return logIn(await askAgain(), askAgain);
  }
}

async function listTablesWithProgress(address: MysqlAddress): Promise<string[]> {
  requireTrust();
  const { listTables } = await import('../../core/mysql/catalog');
  const listing = listTables(address);
  return withProgressIfSlow(
    `Connecting to ${serverName(address)}…`,
    listing,
    (_, token) =>
      new Promise((resolve, reject) => {
        token.onCancellationRequested(() => reject(cancellation()));
        listing.then(resolve, reject);
      }),
  );
}
