import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Failure } from '../../protocol/failure';
import type { ParquetSource } from '../../protocol/source';
import { listSource, type Listing } from './listing';
import { liveFiles } from './live-files';
import { parquetRelation } from './parquet-scan';
import { describeParquet } from './parquet-source';
import type { Query } from './query';
import { describeText, type TextSource } from './text-source';

const CACHED_SOURCES = 32;
const parquetCache = new LRUCache<string, ParquetSource>({ max: CACHED_SOURCES });
const textCache = new LRUCache<string, TextSource>({ max: CACHED_SOURCES });

/** Turns a file, folder or glob into a relation, the same way for every feature. */
export class Sources {
  constructor(private readonly query: Query) {}

  /** SQL for a FROM clause. A `live` one, for a view, follows the files as they come and go. */
  async relation(location: string, { live }: { live: boolean }): Promise<string> {
    const listing = await listSource(location);
    if (listing.format !== 'parquet') {
      const source = await this.described(textCache, listing, describeText);
      return live ? source.liveRelation : source.relation;
    }
    const source = await this.described(parquetCache, listing, describeParquet);
    if (!live || listing.files[0]?.path === location) return parquetRelation(source);
    const guarded = source.columns.find((column) => column.guarded);
    if (guarded) {
      throw new Failure(
        `A view can't check that column ${guarded.name} of these files is read exactly. Make a table of them, or use read_parquet(…).`,
      );
    }
    const { glob, where, partitions } = liveFiles(listing, source.columns.slice(source.layouts[0]?.expressions.length));
    const read = `read_parquet(${glob}, union_by_name = true, hive_partitioning = false)`;
    return `(SELECT ${['*', ...partitions].join(', ')} FROM ${read}${where})`;
  }

  async parquet(location: string): Promise<ParquetSource> {
    const listing = await listSource(location);
    if (listing.format === 'parquet') return this.described(parquetCache, listing, describeParquet);
    throw new Failure(
      `${location} is ${listing.format.toUpperCase()}, and a transfer reads Parquet. Convert it with: COPY (FROM 'source') TO 'source.parquet'`,
    );
  }

  private async described<Source extends object>(
    cache: LRUCache<string, Source>,
    listing: Listing,
    describe: (query: Query, listing: Listing) => Promise<Source>,
  ): Promise<Source> {
    // The listing has each file's size and time, so a changed file is described anew.
    const key = createHash('sha256').update(JSON.stringify(listing)).digest('hex');
    const source = cache.get(key) ?? (await describe(this.query, listing));
    cache.set(key, source);
    return source;
  }
}
