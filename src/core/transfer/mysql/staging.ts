import { Failure, messageOf } from '../../../protocol/failure';
import { countOf, formatCount } from '../../../protocol/wording';
import { OWN_TABLE_PREFIX } from '../../mysql/catalog';
import type { MysqlConnection } from '../../mysql/connection';
import { errnoOf, isDenied } from '../../mysql/errors';
import { mysqlName } from '../../mysql/quote';
import { countTable } from './count-table';
import { executeDdl } from './ddl';
import type { Design } from './design';
import type { Ledger } from './ledger';
import { digestOf } from './locks';
import { isPlainTable } from './plain-table';
import { refill } from './refill';
import { standInDefinition } from './stand-in';
import { readDefinition } from './table';

/** Dropping a table that a foreign key points to, in MySQL and MariaDB. */
const STILL_REFERENCED = new Set([1217, 1451, 3730]);
const COUNTER = /(?<=^\) ENGINE=.*?) AUTO_INCREMENT=\d+/m;

/** A copy has no trigger to fill the required columns, so then only the filled ones are staged. */
function isCopied({ unfilled }: Design): boolean {
  return unfilled.length === 0;
}

/** What the staging table must be when it is complete. */
export interface Staged {
  rows: number;
  /** The digest of the definition that it was copied from. */
  definition: string | undefined;
}

/** A replace loads a copy of the target's definition, which takes the old rows' place only when it is complete. */
export class Staging {
  readonly name: string;
  /** The server was asked to put the new rows in place, and may have. */
  mayBePublished = false;
  private readonly oldName: string;

  /** `target` is the table's name as the ledger has it. */
  constructor(private readonly target: string) {
    this.name = `${OWN_TABLE_PREFIX}new_${digestOf(target)}`;
    this.oldName = `${OWN_TABLE_PREFIX}old_${digestOf(target)}`;
  }

  /** Changes when the target's columns or indexes do, after which a half-loaded copy is of no use. */
  async definitionDigest(connection: MysqlConnection): Promise<string> {
    return digestOf((await readDefinition(connection, this.target)).replace(COUNTER, ''));
  }

  async create(connection: MysqlConnection, design: Design, types: Map<string, string>): Promise<void> {
    const definition = isCopied(design)
      ? `LIKE ${mysqlName(this.target)}`
      : `${standInDefinition(design.fields, types, design.keys)} ENGINE = InnoDB`;
    try {
      await this.drop(connection);
      await executeDdl(connection, `CREATE TABLE ${this.name} ${definition}`);
    } catch (error) {
      if (!isDenied(error)) throw error;
      throw new Failure(
        `A replace loads a staging table first, which needs the CREATE and DROP rights. ${messageOf(error)}`,
      );
    }
  }

  /** Removes a copy that no run can resume, unless another run has taken it over. */
  async discard(connection: MysqlConnection, ledger: Ledger | undefined): Promise<void> {
    await ledger?.isStaged(connection);
    if (!(await this.exists(connection))) return;
    await ledger?.forget(connection);
    await this.drop(connection);
  }

  /** Readers see the old rows or the new. It can be repeated after a lost reply. */
  async publish(
    connection: MysqlConnection,
    design: Design,
    ledger: Ledger | undefined,
    staged: Staged,
  ): Promise<void> {
    if ((await ledger?.isStaged(connection)) ?? true) {
      if (await this.exists(connection)) {
        this.mayBePublished = false;
        await this.checkComplete(connection, staged);
        if (!(isCopied(design) && (await this.swapIfPlain(connection, ledger))))
          await this.copyIn(connection, design, ledger);
      } else if (this.mayBePublished) {
        await this.completeSwap(connection, ledger);
      } else {
        throw new Failure('The staging table was dropped during the replace.');
      }
    }
    await this.drop(connection);
  }

  /** A run that died right after its swap has left the target with the new rows, and the ledger with the old. */
  async recover(connection: MysqlConnection, ledger: Ledger): Promise<void> {
    if ((await ledger.isSwapping(connection)) && !(await this.exists(connection)))
      await this.completeSwap(connection, ledger);
  }

  private async checkComplete(connection: MysqlConnection, { rows, definition }: Staged): Promise<void> {
    if (definition !== (await this.definitionDigest(connection)))
      throw new Failure(`The definition of ${this.target} has changed during the replace. Run the transfer again.`);
    const found = await countTable(connection, this.name);
    if (found !== rows) {
      throw new Failure(
        `The staging table has ${countOf(found, 'row')}, and should have ${formatCount(rows)}. Run the transfer again.`,
      );
    }
  }

  private async swapIfPlain(connection: MysqlConnection, ledger: Ledger | undefined): Promise<boolean> {
    if (!(await isPlainTable(connection, this.target, this.name))) return false;
    const target = mysqlName(this.target);
    const counter = COUNTER.exec(await readDefinition(connection, this.target))?.[0];
    try {
      // Numbers that the table has given out must not be given out again.
      if (counter) await connection.execute(`ALTER TABLE ${this.name}${counter}`);
      await ledger?.markSwapping(connection);
      this.mayBePublished = true;
      await connection.execute(`RENAME TABLE ${target} TO ${this.oldName}, ${this.name} TO ${target}`);
    } catch (error) {
      if (!isDenied(error)) throw error;
      return (this.mayBePublished = false);
    }
    await this.completeSwap(connection, ledger);
    return true;
  }

  private async completeSwap(connection: MysqlConnection, ledger: Ledger | undefined): Promise<void> {
    const target = mysqlName(this.target);
    await connection.execute(`DROP TABLE IF EXISTS ${this.oldName}`).catch(async (error: unknown) => {
      if (!STILL_REFERENCED.has(errnoOf(error) ?? 0)) throw error;
      await connection.execute(`RENAME TABLE ${target} TO ${this.name}, ${this.oldName} TO ${target}`);
      this.mayBePublished = false;
      throw new Failure(
        `A table that this user can't see has a foreign key to ${this.target}, so it can't be replaced safely.`,
      );
    });
    if (ledger) await connection.inTransaction(() => ledger.handOver(connection, this.target));
  }

  private copyIn(connection: MysqlConnection, design: Design, ledger: Ledger | undefined): Promise<void> {
    return connection.inTransaction(async () => {
      await refill(connection, design, this.name);
      await ledger?.handOver(connection, this.target);
      this.mayBePublished = true;
    });
  }

  private async drop(connection: MysqlConnection): Promise<void> {
    await connection.execute(`DROP TABLE IF EXISTS ${this.name}, ${this.oldName}`);
  }

  private async exists(connection: MysqlConnection): Promise<boolean> {
    const sql = `SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '${this.name}'`;
    return (await connection.value(sql)) !== null;
  }
}
