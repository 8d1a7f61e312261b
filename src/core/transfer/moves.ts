import type { ParquetSource, SourceFile } from '../../protocol/source';
import { rangesOf, type Load } from './ledger-format';

/**
 * The loads as if the source had always been where it is now. It may have been moved, or checked out on another
 * machine: a file with the same name within the source, size and footer as a loaded one tells from which folder.
 */
export function followMoves(source: ParquetSource, loads: Load[]): Load[] {
  const paths = new Set(source.files.map(({ path }) => path));
  const byFingerprint = new Map<string, SourceFile[]>();
  for (const file of source.files) {
    const alike = byFingerprint.get(file.fingerprint) ?? [];
    alike.push(file);
    byFingerprint.set(file.fingerprint, alike);
  }
  const elsewhere = new Set(loads.filter(({ location }) => location !== source.location));
  const folders = new Map<string, string>();
  for (const { path, fingerprint } of [...elsewhere].flatMap(rangesOf)) {
    if (paths.has(path)) continue;
    const file = byFingerprint
      .get(fingerprint)
      ?.find((now) => withSlashes(path).endsWith(`/${now.name}`) && !isOtherPartition(path, now.path));
    if (file) folders.set(path.slice(0, -file.name.length - 1), file.path.slice(0, -file.name.length - 1));
  }
  if (folders.size === 0) return loads;

  const known = new Map(source.files.map(({ path }) => [withSlashes(path), path]));
  const moved = (path: string): string => {
    if (paths.has(path)) return path;
    const [from, to] = [...folders].find(([from]) => withSlashes(`${path}/`).startsWith(withSlashes(`${from}/`))) ?? [];
    const now = (to ?? '') + path.slice(from?.length);
    return known.get(withSlashes(now)) ?? now;
  };
  const follow = (load: Load): Load => ({
    ...load,
    location: moved(load.location),
    commits: load.commits.map((commit) => ({
      ...commit,
      ranges: commit.ranges.map((range) => ({ ...range, path: moved(range.path) })),
    })),
  });
  return loads.map((load) => (elsewhere.has(load) ? follow(load) : load));
}

/** Files under day=1 and day=2 are different data, however alike their bytes. */
function isOtherPartition(before: string, now: string): boolean {
  const partitionsOf = (path: string): Map<string | undefined, string | undefined> =>
    new Map([...withSlashes(path).matchAll(/([^/=]+)=([^/]*)\//g)].map(([, column, value]) => [column, value]));
  const earlier = partitionsOf(before);
  return [...partitionsOf(now)].some(([column, value]) => (earlier.get(column) ?? value) !== value);
}

function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}
