import { countOf } from '../../../protocol/wording';
import type { MysqlConnection } from '../../mysql/connection';
import type { Attempt } from '../../runs/stage';
import type { Transfer } from '../context';
import { LEDGER_FORMAT } from '../ledger-format';
import { mappingSignature } from '../mapping';
import type { Control } from './control';
import { countTable } from './count-table';
import { executeDdl } from './ddl';
import type { Examination } from './examine';
import { createLedger } from './ledger-tables';
import { HOW_TO_LOAD_REJECTED, saveRejected } from './misfits';
import type { Survey } from './survey';
import { readTable } from './table';

/** A table that is ready for its rows. */
export interface Prepared {
  series: string;
  /** The digest of the definition that a staging table was copied from. */
  definition: string | undefined;
  /** Counted only for a verification. */
  rowsBefore: number;
  notes: string[];
}

/** Everything between the checks and the first row. Each part of it can be repeated after a lost reply. */
export class Preparation {
  private ddlMayHaveRun = false;

  constructor(
    private readonly transfer: Transfer,
    private readonly control: Control,
    private readonly surveyed: Survey,
    private readonly ddl: string | undefined,
  ) {}

  async perform(attempt: Attempt, { rejected, withRejected, types }: Examination): Promise<Prepared> {
    const { fields, table, name } = this.surveyed.design;
    const file = rejected > 0 && (await saveRejected(attempt, this.transfer, fields, withRejected));
    return {
      ...(await this.control.use(attempt, (connection) => this.openTable(connection, types))),
      notes: [
        ...(table ? [] : [`Created the table ${name}.`]),
        ...(file ? [`Rejected ${countOf(rejected, 'row')}: see ${file}`, HOW_TO_LOAD_REJECTED] : []),
      ],
    };
  }

  private async openTable(connection: MysqlConnection, types: Examination['types']): Promise<Omit<Prepared, 'notes'>> {
    const { run, source, fields, spec } = this.transfer;
    const { design, staging, outstanding, ledger, access, isLedgerStale } = this.surveyed;
    const { resumes, again } = outstanding;
    const startsOver = staging !== undefined && !resumes;
    if (ledger && access === 'absent') await createLedger(connection);
    await ledger?.checkNoRunSinceRead(connection);
    if (isLedgerStale || startsOver) await ledger?.forget(connection);
    await this.runDdl(connection);
    const definition = resumes?.definition ?? (await staging?.definitionDigest(connection));
    if (startsOver) await staging.create(connection, design, types);
    const rowsBefore = spec.verify && !staging ? await countTable(connection, design.name) : 0;
    const series = resumes?.series ?? run.id;
    await ledger?.open(connection, {
      format: LEDGER_FORMAT,
      series,
      again,
      location: source.location,
      mapping: mappingSignature(source.columns, fields),
      definition: staging && definition,
    });
    if (ledger || startsOver) this.control.failover.noteWrite();
    return { series, definition, rowsBefore };
  }

  private async runDdl(connection: MysqlConnection): Promise<void> {
    const { name, table, profile } = this.surveyed.design;
    if (!this.ddl) return;
    if (this.ddlMayHaveRun) {
      const now = await readTable(connection, name, profile);
      if (JSON.stringify(now?.columns) !== JSON.stringify(table?.columns)) return;
    }
    this.ddlMayHaveRun = true;
    await executeDdl(connection, this.ddl);
    this.control.failover.noteWrite();
  }
}
