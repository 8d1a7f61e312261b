import type { ParquetSource, Piece } from '../../protocol/source';
import { fileOf, rowsOf } from '../sources/parquet-scan';
import type { CommitRecord, Load, LoadedRange } from './ledger-format';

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
  /** Files that the latest series loaded from this location, and that are gone. */
  vanished: string[];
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
  const pathsOf = (load: Load): string[] => load.commits.flatMap(({ ranges }) => ranges.map(({ path }) => path));
  const related = loads.filter((load) =>
    pathsOf(load).some((path) => paths.has(path) || load.location === source.location),
  );
  const latest = related.at(-1);
  const series = related.filter((load) => load.series === latest?.series);
  const unfinished = latest?.finished === false ? latest : undefined;
  const histories = historiesOf(unfinished?.again ? series : related);

  const coverage: Coverage = {
    unfinished,
    loaded: [],
    remaining: [],
    rejected: 0,
    changed: [],
    touched: [],
    vanished: [],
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
    coverage.loaded.push(...loaded);
    if (ranges.some(({ modified }) => modified !== file.modified)) coverage.touched.push(...loaded);
    if (history) coverage.mappings.add(history.load.mapping);
    for (const commit of history?.commits ?? []) commits.add(commit);
  });
  for (const { rejected } of commits) coverage.rejected += rejected;
  coverage.vanished = series
    .filter(({ location }) => location === source.location)
    .flatMap(pathsOf)
    .filter((path) => !paths.has(path));
  return coverage;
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
