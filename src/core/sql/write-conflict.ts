/** DuckDB's words for two transactions in one process that have changed the same thing. The loser has rolled back. */
export const WRITE_CONFLICT = /write-write conflict|Conflict on (update|tuple deletion)|Transaction conflict/i;
