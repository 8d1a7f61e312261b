import { extname } from 'node:path';
import type { SourceColumn } from '../../protocol/source';
import { quoteName, quoteText } from '../sql/quote';
import { HIDDEN_NAME, type Listing } from './listing';
import { readablePath, splitGlob } from './locations';

/** The parts of a read that finds a source's files anew each time, as a view must. */
export interface LiveFiles {
  glob: string;
  /** Leaves out the files that a listing would. */
  where: string;
  partitions: string[];
}

export function liveFiles({ location, base, files }: Listing, partitionColumns: SourceColumn[]): LiveFiles {
  const isFolder = location === base;
  const glob = readablePath(location) + (isFolder ? `/**/*${extname(files[0]?.name ?? '')}` : '');
  const path = String.raw`replace(filename, '\', '/')`;
  const isHidden = `regexp_matches(${path}[length(${quoteText(base)}) + 1:], ${quoteText(`/(${HIDDEN_NAME})(/|$)`)})`;
  const partitions = partitionColumns.map(({ name, type }) => {
    const text = `nullif(url_decode(regexp_extract(${path}, ${quoteText(String.raw`.*/\Q${name}\E=([^/]*)/`)}, 1)), '__HIVE_DEFAULT_PARTITION__')`;
    return `nullif(${text}, '')::${type} AS ${quoteName(name)}`;
  });
  return {
    glob: quoteText(glob),
    where: isFolder || splitGlob(location).pattern ? ` WHERE NOT ${isHidden}` : '',
    partitions,
  };
}
