import type { ParquetSource, Piece } from '../../protocol/source';
import { formatCount } from '../../protocol/wording';
import { fileOf } from '../sources/parquet-scan';

const MB = 1024 * 1024;
/** A source this small is not spread over the slots, so it loads in one transaction. */
const MIN_SPREAD_BYTES = 4 * MB;
/** A row group is not cut finer than this, however small the limit. */
const MIN_CUT_BYTES = MB;
/** Well-packed Parquet says little about the work, so a value counts as this much at least when spreading. */
const BYTES_PER_CELL = 2;
/** Small row groups are sent together up to the first size, and only one past the second is cut. */
const SLICE = { merge: { cells: 1e6, bytes: 16 * MB }, cut: { cells: 12e6, bytes: 128 * MB } };
const MAX_PIECES = 500;

/** All or part of one row group. */
interface Span extends Piece {
  bytes: number;
  uncompressedBytes: number;
}

const rowsIn = ({ start, end }: Piece): number => end - start;

/**
 * Packs rows into partitions of at most `maxBytes`, in order and of about equal size. Their number is a multiple of
 * `slots` where the source is large enough, so that all slots finish together.
 */
export function packPartitions(source: ParquetSource, pieces: Piece[], maxBytes: number, slots: number): Piece[][] {
  const weightOf = (span: Span): number => Math.max(span.bytes, rowsIn(span) * source.columns.length * BYTES_PER_CELL);
  const groups = spansOf(source, pieces);
  const sum = (measure: (span: Span) => number): number => groups.reduce((total, span) => total + measure(span), 0);
  const total = sum(weightOf);
  const needed = Math.max(1, Math.ceil(sum(({ bytes }) => bytes) / maxBytes));
  const count = Math.max(needed, Math.min(Math.ceil(needed / slots) * slots, Math.floor(total / MIN_SPREAD_BYTES)));
  const share = total / count;

  let reached = 0;
  const spans = groups
    .flatMap((span) => {
      const [from, weight] = [reached, weightOf(span)];
      reached += weight;
      return cutAt(span, edgesWithin(from, weight, share));
    })
    .flatMap((span) => cut(span, Math.ceil(span.bytes / Math.max(maxBytes, MIN_CUT_BYTES))));
  let passed = 0;
  const placed = spans.map((span) => {
    passed += weightOf(span);
    return { ...span, share: Math.floor((passed - weightOf(span) / 2) / share) };
  });
  return pack(placed, (open, span) => open.first.share === span.share && open.bytes + span.bytes <= maxBytes);
}

/** Cuts a partition into the amounts that are encoded and sent at a time, which bounds memory and temporary disk. */
export function slicesOf(source: ParquetSource, partition: Piece[]): Piece[][] {
  const load = (rows: number, bytes: number, limit: { cells: number; bytes: number }): number =>
    Math.max((rows * source.columns.length) / limit.cells, bytes / limit.bytes);
  const spans = spansOf(source, partition).flatMap((span) =>
    cut(span, Math.ceil(load(rowsIn(span), span.uncompressedBytes, SLICE.cut))),
  );
  return pack(
    spans,
    (open, span) => load(open.rows + rowsIn(span), open.uncompressedBytes + span.uncompressedBytes, SLICE.merge) <= 1,
  );
}

export function describePieces(source: ParquetSource, pieces: Piece[]): string {
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last) return 'no rows';
  const [from, to] = [formatCount(first.start + 1), formatCount(last.end)];
  if (first.file === last.file) return `${fileOf(source, first).name}, rows ${from} to ${to}`;
  return `${fileOf(source, first).name}, row ${from}, to ${fileOf(source, last).name}, row ${to}`;
}

function spansOf(source: ParquetSource, pieces: Piece[]): Span[] {
  return pieces.flatMap((piece) => {
    let groupEnd = 0;
    return fileOf(source, piece).rowGroups.flatMap(({ rows, bytes, uncompressedBytes }) => {
      const group = { file: piece.file, start: groupEnd, end: (groupEnd += rows), bytes, uncompressedBytes };
      const [start, end] = [Math.max(piece.start, group.start), Math.min(piece.end, group.end)];
      return start < end ? [partOf(group, start, end)] : [];
    });
  });
}

function partOf(span: Span, start: number, end: number): Span {
  const part = (end - start) / rowsIn(span);
  return { file: span.file, start, end, bytes: span.bytes * part, uncompressedBytes: span.uncompressedBytes * part };
}

/** Where shares end inside a span, as parts of it. A sliver is not worth a second reading of its row group. */
function edgesWithin(from: number, weight: number, share: number): number[] {
  const edges: number[] = [];
  const first = Math.ceil((from + MIN_CUT_BYTES) / share) * share;
  for (let edge = first; share >= MIN_CUT_BYTES && edge <= from + weight - MIN_CUT_BYTES; edge += share)
    edges.push((edge - from) / weight);
  return edges;
}

function cut(span: Span, parts: number): Span[] {
  return cutAt(
    span,
    Array.from({ length: Math.max(0, parts - 1) }, (_, part) => (part + 1) / parts),
  );
}

function cutAt(span: Span, edges: number[]): Span[] {
  const rows = [0, ...edges, 1].map((edge) => span.start + Math.round(rowsIn(span) * edge));
  return rows.flatMap((start, place) => {
    const end = rows[place + 1] ?? start;
    return start < end ? [partOf(span, start, end)] : [];
  });
}

interface Pack<Packed> {
  first: Packed;
  pieces: Piece[];
  rows: number;
  bytes: number;
  uncompressedBytes: number;
}

function pack<Packed extends Span>(spans: Packed[], takes: (open: Pack<Packed>, span: Packed) => boolean): Piece[][] {
  const packs: Pack<Packed>[] = [];
  for (const span of spans) {
    let open = packs.at(-1);
    if (!open || open.pieces.length >= MAX_PIECES || !takes(open, span)) {
      packs.push((open = { first: span, pieces: [], rows: 0, bytes: 0, uncompressedBytes: 0 }));
    }
    const last = open.pieces.at(-1);
    if (last?.file === span.file && last.end === span.start) last.end = span.end;
    else open.pieces.push({ file: span.file, start: span.start, end: span.end });
    open.rows += rowsIn(span);
    open.bytes += span.bytes;
    open.uncompressedBytes += span.uncompressedBytes;
  }
  return packs.map(({ pieces }) => pieces);
}
