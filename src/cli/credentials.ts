import { formatAddress } from '../core/mysql/address';
import type { Credentials } from '../core/transfer/target';
import { cancellation, detailsOf, Failure, messageOf } from '../protocol/failure';
import type { MysqlAddress } from '../protocol/mysql';

function variableOf(connection: string): string {
  return `LAKEDECK_CONNECTION_${connection.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`;
}

/** Passwords come from the environment, and go only where the same person has said: never to a URL from a file. */
export class TerminalCredentials {
  /** `targetWasTyped`: the target is the one after --to. */
  constructor(private readonly targetWasTyped: boolean) {}

  readonly urlOf = (connection: string): string | undefined => process.env[variableOf(connection)];

  readonly credentials: Credentials = async (address, connection) => {
    if (address.password) return address;
    const password = connection === undefined && this.targetWasTyped ? process.env.LAKEDECK_PASSWORD : undefined;
    if (password !== undefined) return { ...address, password };
    const refusal = await refusalWithoutPassword(address);
    if (refusal === undefined) return address;
    if (process.stdin.isTTY && process.stderr.isTTY) return { ...address, password: await askPassword(address) };
    const remedy = connection
      ? `Set ${variableOf(connection)} to the whole URL, with the password.`
      : this.targetWasTyped
        ? 'Set LAKEDECK_PASSWORD.'
        : 'LAKEDECK_PASSWORD serves only a URL typed after --to.';
    throw new Failure(`${refusal}. ${remedy}`);
  };
}

/** Some accounts have no password. */
async function refusalWithoutPassword(address: MysqlAddress): Promise<string | undefined> {
  const { MysqlConnection } = await import('../core/mysql/connection');
  try {
    (await MysqlConnection.open(address)).close();
    return undefined;
  } catch (error) {
    if (detailsOf(error).badLogin) return messageOf(error);
    throw error;
  }
}

async function askPassword(address: MysqlAddress): Promise<string> {
  const { default: password } = await import('@inquirer/password');
  return password({ message: `Password for ${formatAddress(address)}` }, { output: process.stderr }).catch(() => {
    throw cancellation();
  });
}
