import { detailsOf, Failure, mayRecover, messageOf } from '../../../protocol/failure';
import type { MysqlAddress } from '../../../protocol/mysql';
import { countOf } from '../../../protocol/wording';
import type { MysqlConnection } from '../../mysql/connection';
import { countRows } from '../../sources/parquet-scan';
import { alreadyLoaded, loadedSummary, step, type Transfer } from '../context';
import { Control } from './control';
import { preparingSql } from './ddl';
import { describePlan, describeLosses } from './describe-plan';
import { examine } from './examine';
import { loadPartitions } from './load';
import { HOW_TO_LOAD_REJECTED } from './misfits';
import { Preparation, type Prepared } from './preparation';
import type { Staging } from './staging';
import { survey, type Survey } from './survey';
import { inspectWithoutLedger } from './unledgered';
import { verify } from './verify';

/** Surveys the target, examines the values, prepares the table, loads it, and publishes and verifies where asked. */
export async function transferToMysql(transfer: Transfer, address: MysqlAddress, table: string): Promise<string> {
  const control = new Control(transfer, address, table);
  try {
    await control.open();
    const surveyed = await step(transfer, 'target', 'Comparing with the target', (attempt) =>
      survey(transfer, control, attempt),
    );
    return await new MysqlTransfer(transfer, control, surveyed).complete();
  } finally {
    control.close();
  }
}

class MysqlTransfer {
  /** The rows that earlier runs have written. */
  private readonly earlierRows: number;

  constructor(
    private readonly transfer: Transfer,
    private readonly control: Control,
    private readonly surveyed: Survey,
  ) {
    this.earlierRows = surveyed.outstanding.skipped - surveyed.outstanding.skippedRejected;
  }

  async complete(): Promise<string> {
    const { transfer, control, surveyed, earlierRows } = this;
    const { design, staging, outstanding, definition } = surveyed;
    if (outstanding.pieces.length === 0 && outstanding.skipped > 0 && !staging)
      return this.reportLoaded(earlierRows, outstanding.skippedRejected);

    const mayReject = Math.max(0, (transfer.spec.maxRejected ?? 0) - outstanding.skippedRejected);
    const examination = await examine(transfer, control, design, outstanding.pieces, mayReject);
    const ddl = preparingSql(design, examination.types, definition);
    const action = surveyed.ledger ? 'append' : await this.inspect();
    if (action === 'loaded')
      return this.reportLoaded(countRows(outstanding.pieces) - examination.rejected, examination.rejected);
    if (transfer.dryRun) return describePlan(transfer, control.address, surveyed, examination, ddl);

    const preparation = new Preparation(transfer, control, surveyed, ddl);
    const prepared = await step(transfer, 'prepare', 'Preparing the table', (attempt) =>
      preparation.perform(attempt, examination),
    );
    const overwrite = transfer.mode === 'upsert' || action === 'overwrite' ? design.rowKey : undefined;
    const into = staging?.name ?? design.name;
    const { types, partitions, rejected } = examination;
    const plan = {
      source: transfer.source,
      address: control.address,
      design,
      into,
      fields: design.fields,
      types,
      overwrite,
    };
    const load = (): Promise<number> => loadPartitions(transfer, plan, surveyed.ledger, partitions, control.failover);
    const rows = await (staging ? this.replace(staging, prepared, load) : load());
    if (!staging) await this.finish(prepared.series, partitions.length);
    const rowsBefore = staging ? earlierRows : prepared.rowsBefore;
    const verified = await verify(
      transfer,
      control,
      surveyed,
      outstanding.skippedRejected + rejected,
      overwrite ? undefined : rowsBefore + rows,
    );
    return [
      loadedSummary(transfer, rows, design.name),
      ...(earlierRows > 0 ? [`Skipped ${countOf(earlierRows, 'row')} that an earlier run loaded.`] : []),
      ...describeLeftOut(outstanding.skippedRejected),
      ...describeLosses(examination),
      ...prepared.notes,
      ...verified,
    ].join('\n');
  }

  private inspect(): ReturnType<typeof inspectWithoutLedger> {
    const { transfer, control } = this;
    const { design, outstanding } = this.surveyed;
    const readBack = { source: transfer.source, address: control.address, design, table: design.name };
    return step(transfer, 'inspect', 'Looking for loaded rows', (attempt) =>
      inspectWithoutLedger(transfer, { ...readBack, attempt }, outstanding.pieces),
    );
  }

  private async reportLoaded(rows: number, rejected: number): Promise<string> {
    const { transfer, control, surveyed } = this;
    const { outstanding, design } = surveyed;
    if (outstanding.resumes && !transfer.dryRun) await this.finish(outstanding.resumes.series, 0);
    const verified = await verify(transfer, control, surveyed, rejected);
    return [alreadyLoaded(transfer, rows, design.name), ...describeLeftOut(rejected), ...verified].join('\n');
  }

  private async replace(staging: Staging, { definition }: Prepared, load: () => Promise<number>): Promise<number> {
    const { design, ledger } = this.surveyed;
    try {
      const rows = await load();
      await this.publishStep('Replacing the old rows', (connection) =>
        staging.publish(connection, design, ledger, { rows: this.earlierRows + rows, definition }),
      );
      return rows;
    } catch (error) {
      const outcome = staging.mayBePublished
        ? `${design.name} has either its old rows or all the new ones. Run the transfer again to be sure.`
        : `${design.name} still has its old rows.`;
      // What a later run could resume is kept.
      const isResumable = ledger && (mayRecover(error) || detailsOf(error).cancelled);
      if (!isResumable) await this.control.tidy((connection) => staging.discard(connection, ledger));
      throw new Failure(`${messageOf(error)}\n${outcome}`, detailsOf(error));
    }
  }

  private async finish(series: string, partitions: number): Promise<void> {
    const { ledger } = this.surveyed;
    if (ledger)
      await this.publishStep('Closing the ledger', (connection) => ledger.finish(connection, series, partitions));
  }

  private publishStep(title: string, work: (connection: MysqlConnection) => Promise<void>): Promise<void> {
    return step(this.transfer, 'publish', title, (attempt) => this.control.use(attempt, work));
  }
}

function describeLeftOut(rejected: number): string[] {
  return rejected > 0
    ? [
        `Left out ${countOf(rejected, 'row')} that an earlier run rejected, to a file in .lakedeck/rejected.`,
        HOW_TO_LOAD_REJECTED,
      ]
    : [];
}
