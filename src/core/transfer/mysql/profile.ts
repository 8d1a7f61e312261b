import { detailsOf } from '../../../protocol/failure';
import type { MysqlConnection } from '../../mysql/connection';

const MB = 1024 * 1024;

/** What a server can do, as far as a transfer depends on it. */
export interface Profile {
  product: 'MySQL' | 'MariaDB' | 'AnalyticDB';
  version: string;
  localInfile: boolean;
  maxStatementBytes: number;
  /** Binary and no-pad, so that texts that differ in any way are different keys. */
  exactCollation: string;
  /** MySQL has deprecated VALUES() in an upsert, and warns of it. */
  hasRowAlias: boolean;
  foldsTableNames: boolean;
  /** The years that a TIMESTAMP spans, as the first and the last value. */
  timestampRange: [string, string];
}

export async function readProfile(connection: MysqlConnection): Promise<Profile> {
  const analyticDb = await connection.value('SELECT adb_version()').catch((error: unknown) => {
    const { transient, cancelled } = detailsOf(error);
    if (transient === true || cancelled) throw error;
    return null;
  });
  if (analyticDb !== null) return analyticDbProfile(analyticDb);
  const [row = []] = await connection.rows(
    'SELECT VERSION(), @@local_infile, @@max_allowed_packet, @@lower_case_table_names',
  );
  const [version = '', localInfile, maxPacket, folds] = row.map((value) => value ?? '');
  const product = version.includes('MariaDB') ? 'MariaDB' : 'MySQL';
  const isAtLeast = (other: string): boolean => {
    const rank = (text: string): number =>
      (/(\d+)\.(\d+)\.(\d+)/.exec(text) ?? []).slice(1).reduce((sum, part) => sum * 1000 + Number(part), 0);
    return rank(version) >= rank(other);
  };
  const isTidb = version.includes('TiDB');
  const mysqlCollation = isAtLeast('8.0.17') || isTidb ? 'utf8mb4_0900_bin' : 'utf8mb4_bin';
  const lastInstant = product === 'MariaDB' && isAtLeast('11.5.1') ? '2106-02-07 06:28:15' : '2038-01-19 03:14:07';
  return {
    product,
    version: version.split('-')[0] ?? '',
    // TiDB before 7.6 does not roll LOAD DATA back.
    localInfile: localInfile === '1' && !isTidb,
    maxStatementBytes: Number(maxPacket),
    exactCollation: product === 'MariaDB' ? 'utf8mb4_nopad_bin' : mysqlCollation,
    hasRowAlias: product === 'MySQL' && isAtLeast('8.0.19'),
    foldsTableNames: folds !== '0',
    timestampRange: ['1970-01-01 00:00:01', `${lastInstant}.999999`],
  };
}

/** From the service's documentation: its LOAD DATA is not atomic and has no escapes, and nothing rolls back. */
export function analyticDbProfile(version: string): Profile {
  return {
    product: 'AnalyticDB',
    version,
    localInfile: false,
    maxStatementBytes: 16 * MB,
    exactCollation: '',
    hasRowAlias: false,
    foldsTableNames: true,
    timestampRange: ['0100-01-01 00:00:00', '9999-12-31 23:59:59.999'],
  };
}
