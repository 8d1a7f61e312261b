import type { ParquetSource, Piece } from '../../protocol/source';
import { fileOf, rowsOf } from '../sources/parquet-scan';
import { rangesOf, type CommitRecord, type Load, type LoadedRange } from './ledger-format';

/** What a table's ledger says about one source. */
export interface Coverage {
  /** The load that stopped short, if the latest one of this source did. */
  unfinished?: Load;
  loaded: Piece[];
  remaining: Piece[];
  /** The rows among `loaded` that were set aside. */
  rejected: number;
  /** Loaded files whose contents are no longer the same. */
  changed: string[];
  /** Loaded pieces of files that have been written since, with the same size and footer. */
  touched: Piece[];
  /** Files that were loaded as part of this source, and that are gone. */
  vanished: { path: string; rows: number }[];
  /** Remaining pieces of files that have the size and footer of one that was loaded from another path. */
  lookalikes: { piece: Piece; original: string }[];
  mappings: Set<string>;
}

interface FileHistory {
  load: Load;
  ranges: LoadedRange[];
  commits: CommitRecord[];
}

/** `loads` are in the order they started. */
export function coverageOf(source: ParquetSource, loads: Load[]): Coverage {
  const paths = new Set(source.files.map(({ path }) => path));
  const isForeign = ({ path }: LoadedRange): boolean => !paths.has(path);
  const isHere = ({ location }: Load): boolean => location === source.location;
  const related = loads.filter((load) => rangesOf(load).some((range) => !isForeign(range) || isHere(load)));
  const latest = related.at(-1);
  const series = related.filter((load) => load.series === latest?.series);
  // A load of a wider source is not this one's to finish.
  const unfinished =
    latest?.finished === false && (isHere(latest) || !series.flatMap(rangesOf).some(isForeign)) ? latest : undefined;
  const histories = historiesOf(unfinished?.again ? series : related);
  const originals = new Map(
    loads.flatMap((load) => rangesOf(load).filter(isForeign)).map(({ fingerprint, path }) => [fingerprint, path]),
  );
  const lastStart = related.findLast((load) => load.again && isHere(load));
  const sinceStart = related.slice(lastStart ? related.findIndex((load) => load.series === lastStart.series) : 0);
  const ofThisSource = sinceStart.filter((load) => isHere(load) || load.series === unfinished?.series);

  const coverage: Coverage = {
    unfinished,
    loaded: [],
    remaining: [],
    rejected: 0,
    changed: [],
    touched: [],
    vanished: rowsByPath(ofThisSource.flatMap(rangesOf).filter(isForeign)),
    lookalikes: [],
    mappings: new Set(),
  };
  const commits = new Set<CommitRecord>();
  source.files.forEach((file, place) => {
    const history = histories.get(file.path);
    const ranges = history?.ranges.toSorted((a, b) => a.start - b.start) ?? [];
    if (ranges.some(({ fingerprint }) => fingerprint !== file.fingerprint)) coverage.changed.push(file.name);
    const gaps = gapsIn(ranges, rowsOf(file)).map((gap) => ({ file: place, ...gap }));
    const loaded = gapsIn(gaps, rowsOf(file)).map((range) => ({ file: place, ...range }));
    coverage.remaining.push(...gaps);
    const original = history ? undefined : originals.get(file.fingerprint);
    if (original) coverage.lookalikes.push(...gaps.map((piece) => ({ piece, original })));
    coverage.loaded.push(...loaded);
    if (ranges.some(({ modified }) => modified !== file.modified)) coverage.touched.push(...loaded);
    if (history) coverage.mappings.add(history.load.mapping);
    for (const commit of history?.commits ?? []) commits.add(commit);
  });
  for (const { rejected } of commits) coverage.rejected += rejected;
  return coverage;
}

function rowsByPath(ranges: LoadedRange[]): Coverage['vanished'] {
  const rows = new Map<string, number>();
  for (const { path, start, end } of ranges) rows.set(path, (rows.get(path) ?? 0) + end - start);
  return [...rows].map(([path, rows]) => ({ path, rows }));
}

function historiesOf(loads: Load[]): Map<string, FileHistory> {
  const histories = new Map<string, FileHistory>();
  for (const load of loads) {
    for (const commit of load.commits) {
      for (const range of commit.ranges) {
        const earlier = histories.get(range.path);
        const history =
          earlier && !(load.again && earlier.load.series !== load.series) ? earlier : { load, ranges: [], commits: [] };
        history.load = load;
        history.ranges.push(range);
        history.commits.push(commit);
        histories.set(range.path, history);
      }
    }
  }
  return histories;
}

interface Range {
  start: number;
  end: number;
}

/** What sorted ranges leave out of the rows up to `length`. */
function gapsIn(ranges: Range[], length: number): Range[] {
  const gaps: Range[] = [];
  let start = 0;
  for (const range of [...ranges, { start: length, end: length }]) {
    const end = Math.min(range.start, length);
    if (end > start) gaps.push({ start, end });
    start = Math.max(start, range.end);
  }
  return gaps;
}

export function commitRecord(source: ParquetSource, pieces: Piece[], rejected: number): CommitRecord {
  const ranges = pieces.map((piece) => {
    const { path, fingerprint, modified } = fileOf(source, piece);
    return { path, fingerprint, modified, start: piece.start, end: piece.end };
  });
  return { ranges, rejected };
}
