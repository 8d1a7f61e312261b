import { transferSchema, type TransferSpec } from '../../core/transfer/spec';
import { parseJson, validate } from '../../core/workspace/json-file';
import { Failure, messageOf } from '../../protocol/failure';
import type { TransferForm } from '../../protocol/transfer-page';

/** A transfer file's text, which may be half written. */
export interface Draft {
  /** Absent unless the text is a JSON object. */
  form?: TransferForm;
  /** Each key that is valid by itself. */
  keys: Partial<TransferSpec>;
  /** The whole transfer, or else `problem`. */
  spec?: TransferSpec;
  problem?: string;
}

export function readDraft(text: string, name: string): Draft {
  const draft: Draft = { keys: {} };
  try {
    const json = parseJson(text, name);
    if (typeof json !== 'object' || Array.isArray(json)) throw new Failure(`${name} must hold a JSON object.`);
    const written = json as Record<string, unknown>;
    draft.form = formOf(written);
    draft.keys = Object.fromEntries(
      Object.entries(transferSchema.shape).map(([key, schema]) => [key, schema.safeParse(written[key]).data]),
    );
    if (!draft.form.from || !draft.form.to) throw new Failure('Give a source and a target.');
    draft.spec = validate(transferSchema, written, name);
  } catch (error) {
    draft.problem = messageOf(error);
  }
  return draft;
}

function formOf(written: Record<string, unknown>): TransferForm {
  const text = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(text).join(', ');
    return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  };
  return {
    from: text(written.from),
    to: text(written.to),
    table: text(written.table),
    mode: text(written.mode) || 'append',
    key: text(written.key),
    maxRejected: text(written.maxRejected),
    verify: written.verify === true,
    evolve: written.evolve === true,
  };
}
