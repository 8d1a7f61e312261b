import { Failure } from '../../protocol/failure';
import type { ParquetSource, Piece } from '../../protocol/source';
import { countOf, formatCount } from '../../protocol/wording';
import { countRows, fileOf, wholeFiles } from '../sources/parquet-scan';
import { coverageOf, type Coverage } from './coverage';
import type { Load } from './ledger-format';
import { followMoves } from './moves';
import type { Mode } from './spec';

const WITNESS_ROWS = 100;
const WITNESS_FILES = 3;

/** By `identity`, a row also counts if a trigger may have changed its values and its key is there. By `key`, that is enough. */
export type Matching = 'values' | 'identity' | 'key';

export interface Question {
  source: ParquetSource;
  table: string;
  mode: Mode;
  again: boolean;
  mapping: string;
  /** The table's ledger. It is empty for a table that is. */
  loads: Load[];
  /** The target would refuse a row that it already has. */
  keyed: boolean;
  /** A trigger may have changed the rows, so that they can't be found by their values. */
  altersRows?: boolean;
  /** Looks in the table itself, and counts the pieces' rows that it holds. */
  countPresent(pieces: Piece[], matching: Matching): Promise<number>;
}

export interface Outstanding {
  pieces: Piece[];
  /** The rows that are in the table already, and how many of those were set aside instead. */
  skipped: number;
  skippedRejected: number;
  /** The series that this run continues. */
  resumes?: Load;
  /** The files are loaded from the start, whatever the ledger says of them. */
  again: boolean;
}

const ONCE_MORE =
  'Use --again to load the whole source once more, or --mode upsert or --mode replace to bring the table in line with it.';

/**
 * Decides which rows are still to be loaded. The ledger says what was committed, but not what has happened to the
 * table since, so no row is skipped on its word alone.
 */
export async function findOutstanding(question: Question): Promise<Outstanding> {
  const { source, mode } = question;
  const repeats = question.again || mode === 'upsert' || mode === 'replace';
  const everything = {
    pieces: wholeFiles(source).filter(({ end }) => end > 0),
    skipped: 0,
    skippedRejected: 0,
    again: true,
  };
  const coverage = await findCoverage(question, repeats);
  const { unfinished, loaded, remaining, rejected } = coverage;
  if (repeats && !unfinished) return everything;

  const doubt =
    doubtOfLedger(question, coverage) ??
    (await doubtOfNewFiles(question, coverage)) ??
    (await doubtOfLoadedRows(question, coverage));
  if (doubt === undefined) {
    return {
      pieces: remaining,
      skipped: countRows(loaded),
      skippedRejected: rejected,
      resumes: unfinished,
      again: unfinished?.again ?? false,
    };
  }
  if (repeats || doubt === 'gone') return everything;
  throw new Failure(`${doubt.reason} Nothing was written. ${doubt.remedy ?? ONCE_MORE}`);
}

/** Files that look like loaded ones from another folder are taken for those only if the table has rows of them. */
async function findCoverage(question: Question, repeats: boolean): Promise<Coverage> {
  const { source, loads, keyed, altersRows } = question;
  const followed = followMoves(source, loads);
  const coverage = coverageOf(source, followed);
  if (followed === loads || repeats || (altersRows && !keyed)) return coverage;
  return (await hasAny(question, coverage.loaded, keyed ? 'key' : 'values')) ? coverage : coverageOf(source, loads);
}

/** `gone`: none of the loaded rows are left, and a key would stop any from doubling. */
type Doubt = { reason: string; remedy?: string } | 'gone' | undefined;

function doubtOfLedger({ table, mode, mapping, again, keyed }: Question, coverage: Coverage): Doubt {
  const { changed, vanished, mappings, unfinished, loaded, remaining } = coverage;
  if (changed[0])
    return { reason: `The source has changed: ${changed[0]} is not the file that was loaded into ${table} before.` };
  const other = [...mappings].find((used) => used !== mapping);
  if (other)
    return {
      reason: `The mapping has changed: this source was loaded into ${table} before with the mapping "${other}".`,
    };
  if (unfinished?.again && remaining.length > 0 && !again && !keyed && mode !== 'replace') {
    return {
      reason: `A run with --again stopped after ${countOf(countRows(loaded), 'row')} of this source, which ${table} may now have twice.`,
      remedy: 'Use --again to complete it, or --mode replace to bring the table in line with the source.',
    };
  }
  if (mode === 'incremental') return undefined;
  const onlyNew = `Use --mode incremental to load only the new files. ${ONCE_MORE}`;
  if (vanished[0] && (remaining.length > 0 || mode === 'replace')) {
    return {
      reason: `The source has changed: ${vanished[0].path} was loaded into ${table} and is gone, and other files may hold its rows.`,
      remedy: onlyNew,
    };
  }
  if (!unfinished && loaded.length > 0 && remaining.length > 0) {
    return {
      reason: `The source has changed: ${countOf(countRows(loaded), 'row')} of it were loaded into ${table} before, and it has new files.`,
      remedy: onlyNew,
    };
  }
  return undefined;
}

/** Without a key, nothing else would stop rows that come back in another file. */
async function doubtOfNewFiles(question: Question, { remaining, vanished, lookalikes }: Coverage): Promise<Doubt> {
  const { source, table, mode, keyed } = question;
  if (keyed || mode === 'replace') return undefined;
  const [lookalike] = lookalikes;
  const copies = lookalikes.map(({ piece }) => piece);
  if (lookalike && (await countIn(question, copies)) > 0) {
    return {
      reason: `${fileOf(source, lookalike.piece).name} looks like a copy of ${lookalike.original}, and ${table} already has rows of it.`,
    };
  }
  if (!vanished[0]) return undefined;
  // A few rows may repeat by chance, but not most of a file.
  const smallest = vanished.reduce((least, { rows }) => Math.min(least, rows), countRows(remaining));
  const present = await countIn(question, remaining);
  if (present * 2 <= smallest) return undefined;
  return {
    reason: `${table} already has ${countOf(present, 'row')} of the new files, and ${vanished[0].path} is gone: the files may have been rewritten.`,
  };
}

async function doubtOfLoadedRows(question: Question, coverage: Coverage): Promise<Doubt> {
  const { loaded, rejected, touched } = coverage;
  const { table, mode, keyed } = question;
  // Old rows may be deleted or edited on purpose here, so it is enough that the table has not been started over.
  if (mode === 'incremental' && (await hasAny(question, loaded, 'identity'))) {
    if ((await countIn(question, touched)) + rejected >= countRows(touched)) return undefined;
    return writtenAgain(table);
  }
  if (mode === 'incremental') return doubtOfEditedRows(question, coverage);
  const matching = touched.length > 0 || mode === 'upsert' ? 'values' : 'identity';
  const present = await countIn(question, loaded, matching);
  const missing = countRows(loaded) - rejected - present;
  if (missing <= 0) return undefined;
  if (present === 0 && keyed) return 'gone';
  return {
    reason: `This source was loaded into ${table} before, but ${formatCount(missing)} of those ${countOf(missing + present, 'row')} are no longer there as they were: the table or the source has changed.`,
  };
}

/** No loaded row is as it was. Another writer's rows may share some of their keys by chance, so all must be there. */
async function doubtOfEditedRows(question: Question, { loaded, rejected, touched }: Coverage): Promise<Doubt> {
  const { table, keyed } = question;
  const rows = countRows(loaded) - rejected;
  const present = keyed ? await countIn(question, loaded, 'key') : 0;
  if (rows <= 0) return undefined;
  if (present >= rows) return touched.length > 0 ? writtenAgain(table) : undefined;
  if (keyed && present === 0) return 'gone';
  const keys = keyed ? `only ${formatCount(present)} of their keys are` : 'it has no key to know them by';
  return {
    reason: `None of the ${countOf(rows, 'row')} loaded before are in ${table} as they were, and ${keys}: they were edited, or the table was refilled.`,
    remedy:
      'If they were edited, take the loaded files out of the source. Otherwise use --mode replace to bring the table in line with it.',
  };
}

function writtenAgain(table: string): Doubt {
  return {
    reason: `The source has changed: a loaded file was written again, and not all of its rows are in ${table}.`,
  };
}

async function hasAny(question: Question, pieces: Piece[], matching: Matching): Promise<boolean> {
  const witnesses = pieces
    .slice(-WITNESS_FILES)
    .map((piece) => ({ ...piece, end: Math.min(piece.end, piece.start + WITNESS_ROWS) }));
  return (await countIn(question, witnesses, matching)) > 0 || (await countIn(question, pieces, matching)) > 0;
}

async function countIn(question: Question, pieces: Piece[], matching: Matching = 'values'): Promise<number> {
  return pieces.length > 0 ? question.countPresent(pieces, matching) : 0;
}
