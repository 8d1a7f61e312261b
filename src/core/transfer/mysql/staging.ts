import { Failure } from '../../../protocol/failure';
import { OWN_TABLE_PREFIX } from '../../mysql/catalog';
import type { MysqlConnection } from '../../mysql/connection';
import { errnoOf, isDenied } from '../../mysql/errors';
import { mysqlName, mysqlText } from '../../mysql/quote';
import { digestOf } from './control';
import type { Design } from './design';
import type { Ledger } from './ledger';
import { refillStatements } from './refill';
import { readDefinition } from './table';

const NEEDS_SUPER_FOR_TRIGGER = 1419;
/** Dropping a table that a foreign key points to, in MySQL and MariaDB. */
const STILL_REFERENCED = new Set([1217, 1451, 3730]);

/** A replace loads a copy of the target's definition, which takes the old rows' place only when it is complete. */
export class Staging {
  readonly name: string;
  private readonly oldName: string;

  /** `target` is the table's name as the ledger has it. */
  constructor(private readonly target: string) {
    this.name = `${OWN_TABLE_PREFIX}new_${digestOf(target)}`;
    this.oldName = `${OWN_TABLE_PREFIX}old_${digestOf(target)}`;
  }

  /** Changes when the target's columns or indexes do, after which a half-loaded copy is of no use. */
  async definitionDigest(connection: MysqlConnection): Promise<string> {
    return digestOf((await readDefinition(connection, this.target)).replace(/ AUTO_INCREMENT=\d+/, ''));
  }

  async create(connection: MysqlConnection): Promise<void> {
    try {
      await this.drop(connection);
      await connection.execute(`CREATE TABLE ${this.name} LIKE ${mysqlName(this.target)}`);
    } catch (error) {
      if (!isDenied(error)) throw error;
      throw new Failure(
        `A replace loads a staging table first, which needs the CREATE and DROP rights. ${(error as Error).message}`,
      );
    }
  }

  async drop(connection: MysqlConnection): Promise<void> {
    await connection.execute(`DROP TABLE IF EXISTS ${this.name}, ${this.oldName}`);
  }

  /** Readers see the old rows or the new. It can be repeated after a lost reply. */
  async publish(connection: MysqlConnection, design: Design, ledger: Ledger | undefined): Promise<void> {
    const isStaged = (await ledger?.isStaged(connection)) ?? true;
    const swapped = !(await this.exists(connection));
    const swaps = isStaged && (swapped || (await this.swapIfPlain(connection, design)));
    if (isStaged) {
      const statements = swaps ? [] : await refillStatements(connection, design, this.name);
      await connection.execute('START TRANSACTION');
      try {
        for (const statement of statements) await statement();
        await ledger?.handOver(connection, this.target);
      } catch (error) {
        await connection.execute('ROLLBACK');
        throw error;
      }
      await connection.execute('COMMIT');
    }
    await this.drop(connection);
  }

  private async exists(connection: MysqlConnection): Promise<boolean> {
    const sql = `SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '${this.name}'`;
    return (await connection.value(sql)) !== null;
  }

  /** A swap is instant, but the copy lacks triggers, foreign keys and the names of checks. */
  private async swapIfPlain(connection: MysqlConnection, { table }: Design): Promise<boolean> {
    const target = mysqlName(this.target);
    const referenced = await connection.value(
      `SELECT 1 FROM information_schema.referential_constraints
       WHERE unique_constraint_schema = DATABASE() AND referenced_table_name = ${mysqlText(this.target)} LIMIT 1`,
    );
    const hasConstraints = /^\s*CONSTRAINT |WITH SYSTEM VERSIONING/m.test(
      await readDefinition(connection, this.target),
    );
    if (table && (table.hasTriggers || referenced || hasConstraints || !(await this.seesTriggers(connection))))
      return false;
    try {
      await connection.execute(`RENAME TABLE ${target} TO ${this.oldName}, ${this.name} TO ${target}`);
    } catch (error) {
      if (isDenied(error)) return false;
      throw error;
    }
    await connection.execute(`DROP TABLE ${this.oldName}`).catch(async (error: unknown) => {
      if (!STILL_REFERENCED.has(errnoOf(error) ?? 0)) throw error;
      await connection.execute(`RENAME TABLE ${target} TO ${this.name}, ${this.oldName} TO ${target}`);
      throw new Failure(
        `A table that this user can't see has a foreign key to ${this.target}, so it can't be replaced safely.`,
      );
    });
    return true;
  }

  /** Without the TRIGGER right, a table's triggers are invisible. Only trying it tells, since rights may come from roles. */
  private async seesTriggers(connection: MysqlConnection): Promise<boolean> {
    try {
      await connection.execute(`DROP TRIGGER IF EXISTS ${this.name}`);
      await connection.execute(`CREATE TRIGGER ${this.name} BEFORE DELETE ON ${this.name} FOR EACH ROW DO 0`);
      await connection.execute(`DROP TRIGGER ${this.name}`);
      return true;
    } catch (error) {
      if (errnoOf(error) === NEEDS_SUPER_FOR_TRIGGER) return true;
      if (isDenied(error)) return false;
      throw error;
    }
  }
}
