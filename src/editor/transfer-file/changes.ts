// What each control of the visual editor changes in the file.
import { formatMap, sameName, type NamePair } from '../../core/transfer/mapping';
import type { TransferSpec } from '../../core/transfer/spec';
import { withoutPassword } from '../../core/transfer/target';
import { Failure } from '../../protocol/failure';
import type { FieldLink, TransferForm } from '../../protocol/transfer-page';
import type { PreviewColumn } from '../../protocol/transfer-preview';
import { allowedLosses, allowKey } from '../transfer/allowed-losses';
import type { Remedy } from '../transfer/remedies';
import { pairsOf } from './mapping-rows';

type Keys = Partial<TransferSpec>;

/** With no value, the key is removed. */
export type Change = [path: string[], value?: unknown];

export function setKey(key: keyof TransferForm, value: string | boolean): Change[] {
  const text = typeof value === 'string' ? value.trim() : value;
  if (!text) return [[[key]]];
  if (key === 'to' && typeof text === 'string' && withoutPassword({ from: '', to: text }).to !== text)
    throw new Failure('Leave the password out of the URL. You will be asked for it, and it stays out of the file.');
  if (key !== 'maxRejected') return [[[key], text]];
  if (!/^\d{1,15}$/.test(String(text))) throw new Failure('The rows to reject are a whole number.');
  return [[[key], Number(text)]];
}

export function mapField(keys: Keys, columns: PreviewColumn[], link: FieldLink, target: string): Change[] {
  const pairs = pairsOf(keys.map, columns);
  const place = pairs.findIndex(([source, old]) => sameName(source, link.source) && old === link.target);
  const added: NamePair[] = target ? [[link.source, target]] : [];
  const changed = place < 0 ? [...pairs, ...added] : pairs.toSpliced(place, 1, ...added);
  // An empty map would mean every field.
  if (changed.length === 0) throw new Failure('A transfer loads at least one field.');

  const kept = new Set(changed.flatMap(([source, name]) => (source === name ? name : [])));
  const isByName = changed.length === columns.length && columns.every(({ name }) => kept.has(name));
  const left = link.target;
  const isLeftEmpty = left !== undefined && !changed.some(([, name]) => sameName(name, left));
  return [[['map'], isByName ? undefined : formatMap(changed)], ...(isLeftEmpty ? setLosses(keys, left, []) : [])];
}

export function allowLoss(keys: Keys, column: string, loss: string, allowed: boolean): Change[] {
  const others = allowedLosses(keys.allow, column).filter((other) => other !== loss);
  return setLosses(keys, column, allowed ? [...others, loss] : others);
}

export function applyRemedy({ set = {} }: Remedy): Change[] {
  return Object.entries(set).map(([key, value]): Change => [[key], value]);
}

function setLosses({ allow }: Keys, column: string, losses: string[]): Change[] {
  const key = allowKey(allow, column);
  if (losses.length > 0) return [[['allow', key], losses.length === 1 ? losses[0] : losses]];
  if (!allow) return [];
  return [[Object.keys(allow).every((other) => other === key) ? ['allow'] : ['allow', key]]];
}
