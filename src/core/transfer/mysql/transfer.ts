import { detailsOf, Failure, mayRecover } from '../../../protocol/failure';
import type { MysqlAddress } from '../../../protocol/mysql';
import { countOf, formatCount } from '../../../protocol/wording';
import { mysqlName } from '../../mysql/quote';
import type { Attempt } from '../../runs/stage';
import { countRows, wholeFiles } from '../../sources/parquet-scan';
import { alreadyLoaded, loadedSummary, step, type Transfer } from '../context';
import { LEDGER_FORMAT } from '../ledger-format';
import { mappingSignature } from '../mapping';
import { verdict } from '../presence';
import { Control } from './control';
import { preparingSql } from './ddl';
import { describePlan, describeLosses } from './describe-plan';
import type { WritePlan } from './encoding';
import { examine, type Examination } from './examine';
import type { Ledger } from './ledger';
import { loadPartitions } from './load';
import { saveRejected } from './misfits';
import { findPresent } from './read-back';
import { survey, type Survey } from './survey';
import { readTable } from './table';
import { inspectWithoutLedger } from './unledgered';

/** Surveys the target, examines the values, prepares the table, loads it, and publishes and verifies where asked. */
export async function transferToMysql(transfer: Transfer, address: MysqlAddress, table: string): Promise<string> {
  const control = await Control.open(address, transfer.run);
  try {
    const name = control.profile.foldsTableNames ? table.toLowerCase() : table;
    if (!transfer.dryRun) await control.lock(name, transfer.source.location);
    const surveyed = await step(transfer, 'target', 'Comparing with the target', (attempt) =>
      survey(transfer, control, name, attempt),
    );
    return await new MysqlTransfer(transfer, control, surveyed).complete();
  } finally {
    control.close();
  }
}

class MysqlTransfer {
  private readonly series: string;
  private rowsBefore = 0;

  constructor(
    private readonly transfer: Transfer,
    private readonly control: Control,
    private readonly surveyed: Survey,
  ) {
    this.series = surveyed.outstanding.resumes?.series ?? transfer.run.id;
  }

  async complete(): Promise<string> {
    const { transfer, control } = this;
    const { design, staging, outstanding, definition } = this.surveyed;
    if (outstanding.pieces.length === 0 && outstanding.skipped > 0 && !staging)
      return this.reportLoaded(outstanding.skipped - outstanding.skippedRejected);

    const mayReject = Math.max(0, (transfer.spec.maxRejected ?? 0) - outstanding.skippedRejected);
    const examination = await examine(transfer, control, design, outstanding.pieces, mayReject);
    const ddl = preparingSql(design, examination.types, definition);
    if (transfer.dryRun) return describePlan(transfer, control.address, this.surveyed, examination, ddl);

    const prepared = await step(transfer, 'prepare', 'Preparing the table', (attempt) =>
      this.prepare(attempt, examination, ddl),
    );
    if (!prepared) return this.reportLoaded(countRows(outstanding.pieces) - examination.rejected);
    const rows = await this.load(prepared.plan, prepared.ledger, examination);
    const verified = await this.verify(rows);
    const skipped =
      outstanding.skipped > 0 ? [`Skipped ${countOf(outstanding.skipped, 'row')} that an earlier run loaded.`] : [];
    return [
      loadedSummary(transfer, rows, design.name),
      ...skipped,
      ...describeLosses(examination),
      ...prepared.notes,
      ...verified,
    ].join('\n');
  }

  private async reportLoaded(rows: number): Promise<string> {
    const { transfer, control } = this;
    const { ledger, outstanding, design } = this.surveyed;
    if (outstanding.resumes && ledger && !transfer.dryRun)
      await control.tidy((connection) => ledger.finish(connection, this.series));
    return [alreadyLoaded(transfer, rows, design.name), ...(await this.verify(undefined))].join('\n');
  }

  /** Gives nothing if the table turns out to hold the source already. */
  private async prepare(
    attempt: Attempt,
    examination: Examination,
    ddl: string | undefined,
  ): Promise<{ plan: WritePlan; ledger?: Ledger; notes: string[] } | undefined> {
    const { transfer, control, series } = this;
    const { source, fields, mode, spec } = transfer;
    const { design, staging, outstanding, isLedgerStale } = this.surveyed;
    const { address, profile } = control;
    const ledger = (await control.use(attempt, async (connection) => this.surveyed.ledger?.ensure(connection)))
      ? this.surveyed.ledger
      : undefined;
    const readBack = { attempt, source, address, design, table: design.name };
    const action = ledger ? 'append' : await inspectWithoutLedger(transfer, readBack, outstanding.pieces);
    if (action === 'loaded') return undefined;

    const { rejected, withRejected } = examination;
    const notes =
      rejected > 0
        ? [
            `Rejected ${countOf(rejected, 'row')}: see ${await saveRejected(attempt, transfer, design.fields, withRejected)}`,
          ]
        : [];
    let mayHaveRun = false;
    await control.use(attempt, async (connection) => {
      const startsOver = staging !== undefined && !outstanding.resumes;
      if (isLedgerStale || startsOver) await ledger?.forget(connection);
      // The reply to an earlier try may have been lost.
      const isDone =
        mayHaveRun &&
        JSON.stringify((await readTable(connection, design.name, profile))?.columns) !==
          JSON.stringify(design.table?.columns);
      mayHaveRun = true;
      if (ddl && !isDone) await connection.execute(ddl);
      if (startsOver) await staging.create(connection);
      if (spec.verify)
        this.rowsBefore = staging
          ? 0
          : Number(await connection.value(`SELECT COUNT(*) FROM ${mysqlName(design.name)}`));
      const record = {
        format: LEDGER_FORMAT,
        series,
        again: outstanding.again,
        location: source.location,
        mapping: mappingSignature(source.columns, fields),
      } as const;
      await ledger?.open(connection, { ...record, definition: await staging?.definitionDigest(connection) });
    });
    const overwrite = mode === 'upsert' || action === 'overwrite' ? design.rowKey : undefined;
    return {
      plan: { source, address, design, into: staging?.name ?? design.name, fields: design.fields, overwrite },
      ledger,
      notes,
    };
  }

  private async load(plan: WritePlan, ledger: Ledger | undefined, { partitions }: Examination): Promise<number> {
    const { transfer, control } = this;
    const { staging, design } = this.surveyed;
    try {
      const rows = await loadPartitions(transfer, plan, ledger, partitions);
      if (!staging && !ledger) return rows;
      await step(transfer, 'publish', staging ? 'Replacing the old rows' : 'Closing the ledger', (attempt) =>
        control.use(attempt, async (connection) =>
          staging ? staging.publish(connection, design, ledger) : ledger?.finish(connection, this.series),
        ),
      );
      return rows;
    } catch (error) {
      // What a later run could resume is kept.
      const isResumable = ledger && (mayRecover(error) || detailsOf(error).cancelled);
      if (staging && !isResumable) await control.tidy((connection) => staging.drop(connection));
      throw error;
    }
  }

  /** `written` is what this run has added, if it wrote. */
  private async verify(written: number | undefined): Promise<string[]> {
    const { transfer, control } = this;
    const { source, spec, mode, dryRun } = transfer;
    const { design, outstanding, staging } = this.surveyed;
    if (!spec.verify || dryRun) return [];
    return step(transfer, 'verify', 'Verifying', async (attempt) => {
      // Earlier files' rows may have been deleted on purpose.
      const pieces = mode === 'incremental' ? outstanding.pieces : wholeFiles(source);
      if (pieces.length === 0) return [];
      const presence = await findPresent(
        { attempt, source, address: control.address, design, table: design.name },
        pieces,
      );
      const sentence = verdict(presence, design.name);
      if (written === undefined || mode === 'upsert' || !design.transactional) return [sentence];
      const count = Number(
        await control.use(attempt, (connection) => connection.value(`SELECT COUNT(*) FROM ${mysqlName(design.name)}`)),
      );
      const expected = staging ? presence.rows : this.rowsBefore + written;
      if (count === expected) return [sentence];
      throw new Failure(
        `Verification failed: ${design.name} has ${countOf(count, 'row')}, and should have ${formatCount(expected)}. Another writer may have changed it.`,
      );
    });
  }
}
