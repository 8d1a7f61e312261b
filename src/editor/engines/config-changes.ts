import type { ConfigChange } from './live-config';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Only the values that differ are written, so the comments and the layout around the others stay. */
export function changesBetween(path: string[], before: unknown, after: unknown): ConfigChange[] {
  if (!isObject(before) || !isObject(after)) return before === after ? [] : [[path, after]];
  return Object.keys({ ...before, ...after }).flatMap((key) => changesBetween([...path, key], before[key], after[key]));
}
