import type { Query } from '../core/sources/query';
import { quoteName, quoteText } from '../core/sql/quote';

/** DuckDB keeps attached databases and most settings for the whole process, though a script means them for itself. */
export class ProcessState {
  private readonly undos: string[] = [];

  /** `query` has a connection of its own, so it sees only what is not private to the session. */
  constructor(private readonly query: Query) {}

  /** Runs a statement, and notes how to undo what it does to the process. */
  async track<T>(work: () => Promise<T>): Promise<T> {
    const before = await this.read();
    const value = await work();
    for (const [key, now] of await this.read()) {
      const [kind, name] = [key.slice(0, 1), quoteName(key.slice(1))];
      const old = before.get(key);
      if (old === now) continue;
      if (kind === 'D') this.undos.unshift(`DETACH DATABASE IF EXISTS ${name}`);
      else this.undos.unshift(old ? `SET GLOBAL ${name} = ${quoteText(old)}` : `RESET GLOBAL ${name}`);
    }
    return value;
  }

  async undo(): Promise<void> {
    // Some settings can't be taken back, such as those that shut off access to files.
    for (const statement of this.undos.splice(0)) await this.query(statement).catch(() => undefined);
  }

  private async read(): Promise<Map<string, string | null>> {
    const rows = await this.query(`SELECT 'S' || name, value FROM duckdb_settings() WHERE name NOT LIKE '%profil%'
      UNION ALL SELECT 'D' || database_name, '' FROM duckdb_databases() WHERE database_name != 'warehouse'`);
    return new Map(rows.map(([key, value = null]) => [key ?? '', value]));
  }
}
