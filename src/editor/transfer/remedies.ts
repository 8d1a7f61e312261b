// Core's messages name the command line's flags. Here they become a transfer file's keys, and buttons.
import type { TransferOrder } from '../../core/transfer/run-transfer';
import type { Loss, Mode, TransferSpec } from '../../core/transfer/spec';
import type { LogEvent } from '../../protocol/events';
import type { RunState } from '../../protocol/run-state';
import { countOf } from '../../protocol/wording';
import { allowedLosses, allowKey } from './allowed-losses';

/** A change to a transfer that a message proposes. */
export interface Remedy {
  label: string;
  again?: true;
  set?: Pick<TransferSpec, 'mode' | 'evolve' | 'maxRejected'>;
  allow?: { column: string; loss: Loss };
}

const MODE_LABELS: Record<Mode, string> = {
  append: 'Append',
  upsert: 'Upsert',
  incremental: 'Load Only New Files',
  replace: 'Replace',
};

const KEYS: Record<string, string> = {
  'max-rejected': 'maxRejected',
  'partition-by': 'partitionBy',
  'table or "table"': 'table',
};

/** Quoted text comes first and is passed over: it is the user's data, whatever it looks like. */
const FLAG = new RegExp(
  [
    String.raw`"(?:\\.|[^"\\\n])*"`,
    String.raw`(?<=^|[\s(])--(?:allow (?<column>.+?)=(?<loss>round|cut|null)`,
    String.raw`mode (?<mode>append|upsert|incremental|replace)`,
    String.raw`max-rejected (?<rows>\d+)`,
    String.raw`(?<name>again|evolve|verify|map|key|mode|allow|max-rejected|partition-by|table(?: or "table")?))(?![\w-])`,
  ].join('|'),
  'g',
);

interface Flag {
  words: string;
  remedy?: Remedy;
}

function readFlag({ column, loss, mode, rows, name }: Partial<Record<string, string>>): Flag | undefined {
  if (column && loss) {
    const label = { round: `Round ${column}`, cut: `Cut ${column}` }[loss] ?? `Allow NULL in ${column}`;
    const words = `"allow": { ${JSON.stringify(column)}: "${loss}" }`;
    return { words, remedy: { label, allow: { column, loss: loss as Loss } } };
  }
  if (mode) {
    const set = { mode: mode as Mode };
    return { words: `"mode": "${mode}"`, remedy: { label: MODE_LABELS[set.mode], set } };
  }
  if (rows) {
    const set = { maxRejected: Number(rows) };
    return { words: `"maxRejected": ${rows}`, remedy: { label: `Reject ${countOf(set.maxRejected, 'Row')}`, set } };
  }
  if (name === 'again') return { words: 'Load Again', remedy: { label: 'Load Again', again: true } };
  if (name === 'evolve') return { words: '"evolve"', remedy: { label: 'Evolve the Table', set: { evolve: true } } };
  return name === undefined ? undefined : { words: `"${KEYS[name] ?? name}"` };
}

export function inEditorWords(message: string): string {
  return message.replace(FLAG, (text, ...rest) => readFlag(rest.at(-1) as Record<string, string>)?.words ?? text);
}

export function remediesIn(message: string): Remedy[] {
  const remedies = [...message.matchAll(FLAG)].flatMap((match) => {
    // A flag that starts a sentence is its subject, as in "--evolve is not supported there".
    const isProposed = !/(^|[.:]\s|\n)$/.test(message.slice(Math.max(0, match.index - 2), match.index));
    return (isProposed ? readFlag(match.groups ?? {})?.remedy : undefined) ?? [];
  });
  return [...new Map(remedies.map((remedy) => [remedy.label, remedy])).values()];
}

export function withRemedy<Order extends TransferOrder>(order: Order, { again, set, allow }: Remedy): Order {
  const spec = { ...order.spec, ...set };
  if (allow) {
    const losses = new Set([...allowedLosses(spec.allow, allow.column), allow.loss]);
    spec.allow = { ...spec.allow, [allowKey(spec.allow, allow.column)]: [...losses] };
  }
  return { ...order, spec, again: again ?? order.again };
}

export function eventInEditorWords(event: LogEvent): LogEvent {
  if ('message' in event) return { ...event, message: inEditorWords(event.message) };
  return 'error' in event && event.error ? { ...event, error: inEditorWords(event.error) } : event;
}

export function messageOfRun({ start, message }: RunState): string {
  return start.kind === 'transfer' ? inEditorWords(message) : message;
}
