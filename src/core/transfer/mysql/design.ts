import { Failure } from '../../../protocol/failure';
import type { Transfer } from '../context';
import { fieldsNamed, findNamed, listNames, sameName, unknownColumns, type Field } from '../mapping';
import { listedNames, type Loss } from '../spec';
import { createdType, widerType } from './created-types';
import { convert, type Conversion } from './fit/conversion';
import { packetRules, pageRules } from './fit/row-limits';
import type { Profile } from './profile';
import type { Column, Table, UniqueKey } from './table';

export interface PlannedField extends Conversion {
  change?: 'create' | 'add' | 'widen';
}

/** A unique key that the transfer fills. */
export interface FilledKey extends UniqueKey {
  fields: Conversion[];
}

/** The table as it will be when it is loaded, and how each field gets into it. */
export class Design {
  /** The first also carries the rules on a whole row. */
  fields: PlannedField[];
  /** The columns that a new row must have, and that no field fills. */
  readonly unfilled: Column[];
  private readonly uniqueKeys: UniqueKey[];
  private readonly upsertKeyName: string | undefined;

  constructor(
    private readonly transfer: Transfer,
    readonly name: string,
    readonly table: Table | undefined,
    readonly profile: Profile,
  ) {
    const { spec, mode, fields } = transfer;
    const named = fieldsNamed(fields, listedNames(spec.key), 'The key').map(({ target }) => target);
    fieldsNamed(fields, Object.keys(spec.allow ?? {}), 'allow');
    this.uniqueKeys =
      table?.keys ?? (named.length > 0 ? [{ name: 'PRIMARY', parts: named.map((column) => ({ column })) }] : []);
    this.unfilled = table?.columns.filter((column) => column.required && !isFilled(fields, column)) ?? [];
    if (table) checkColumns(transfer, name, table, this.unfilled);
    else checkNewTableName(name);
    if (mode !== 'upsert') checkNamedKey(name, this.uniqueKeys, named);
    const upsertKey = mode === 'upsert' ? chooseUpsertKey(name, this.uniqueKeys, named, fields) : undefined;
    this.upsertKeyName = upsertKey?.name;

    // NULL matches nothing, so an upsert would add such a row each time.
    const neverNull = upsertKey?.parts.map(({ column }) => column) ?? (table ? [] : named);
    const planned = fields.map((field): PlannedField => {
      const existing = findNamed(table?.columns ?? [], field.target);
      if (!existing) checkNewName(field.target);
      const column = existing ?? {
        name: field.target,
        type: createdType(field.source, profile),
        nullable: true,
        collation: profile.exactCollation,
      };
      const nullable = column.nullable && !neverNull.some((part) => sameName(part, column.name));
      return {
        ...this.convert(field, { ...column, nullable }),
        change: existing ? undefined : table ? 'add' : 'create',
      };
    });
    this.fields = this.withRowRules(planned);
  }

  get keys(): FilledKey[] {
    return this.uniqueKeys.flatMap((key) => {
      const fields = key.parts.flatMap(
        ({ column }) => this.fields.find(({ target }) => sameName(target, column)) ?? [],
      );
      return fields.length === key.parts.length ? [{ ...key, fields }] : [];
    });
  }

  /** The key that tells whether a row is in the table: the upsert's, or the first that has no NULLs. */
  get rowKey(): FilledKey | undefined {
    return this.keys.find(
      ({ name, fields }) => name === (this.upsertKeyName ?? name) && fields.every(({ column }) => !column.nullable),
    );
  }

  get transactional(): boolean {
    return this.table?.transactional ?? this.profile.product !== 'AnalyticDB';
  }

  /** LOAD DATA invents a value for a required column that the trigger leaves out, where INSERT fails. */
  get takesLoadData(): boolean {
    return this.profile.localInfile && this.unfilled.length === 0;
  }

  /** The server would refuse an upsert's incomplete rows before it looks for their keys. */
  get merges(): boolean {
    return this.transfer.mode === 'upsert' && this.unfilled.length > 0;
  }

  /** Plans wider columns for these fields, and tells whether any could be. */
  widen(targets: Set<string>): boolean {
    const before = this.fields;
    const widened = before.map((field): PlannedField => {
      const type = targets.has(field.target) ? this.widerType(field) : undefined;
      return type ? { ...this.convert(field, { ...field.column, type }), change: 'widen' } : field;
    });
    this.fields = this.withRowRules(widened);
    return widened.some((field, place) => field !== before[place]);
  }

  widerType({ change, column, source }: PlannedField): string | undefined {
    return change ? undefined : widerType(column.type, source, this.profile);
  }

  private withRowRules([first, ...others]: PlannedField[]): PlannedField[] {
    if (!first) return [];
    const { profile, table, transfer } = this;
    const inserts = !this.takesLoadData || transfer.mode === 'upsert';
    const rules = [
      ...first.rules.filter(({ ofRow }) => !ofRow),
      ...(inserts ? packetRules([first, ...others], profile.maxStatementBytes) : []),
      ...(table || profile.product === 'AnalyticDB' ? [] : pageRules([first, ...others])),
    ];
    return [{ ...first, rules }, ...others];
  }

  private convert(field: Field, column: Column): Conversion {
    const allowed = Object.entries(this.transfer.spec.allow ?? {}).flatMap(([name, losses]): Loss[] =>
      sameName(name, column.name) ? [losses].flat() : [],
    );
    return convert(field, column, allowed, this.profile);
  }
}

/** MySQL would turn a character past the basic plane into a question mark, and refuses the rest. */
function checkNewName(name: string): void {
  if (/^[^\0\u{10000}-\u{10ffff}]{1,64}(?<![ \t-\r])$/u.test(name)) return;
  throw new Failure(
    `MySQL can't name a column ${JSON.stringify(name)}: a name has at most 64 characters, no emoji and no space at its end. Give it another with --map.`,
  );
}

function checkNewTableName(name: string): void {
  if (!name.includes('.')) return;
  throw new Failure(
    `There is no table ${JSON.stringify(name)}, and none is created with a dot in its name. The database goes in the URL, as in mysql://user@host/database, and --table names only the table.`,
  );
}

function isFilled(fields: Field[], column: Column): boolean {
  return fields.some(({ target }) => sameName(target, column.name));
}

function checkColumns(
  { fields, spec, mode }: Transfer,
  name: string,
  { columns, hasFillingTrigger }: Table,
  unfilled: Column[],
): void {
  const unknown = fields.filter(({ target }) => !findNamed(columns, target));
  if (unknown.length > 0 && !spec.evolve) throw unknownColumns(unknown, name, columns);
  const generated = columns.filter((column) => column.generated && isFilled(fields, column));
  if (generated.length > 0)
    throw new Failure(`The server computes column ${listNames(generated)} of ${name}. Leave it out with --map.`);
  if (unfilled.length > 0 && !hasFillingTrigger && mode !== 'upsert') {
    throw new Failure(
      `Column ${listNames(unfilled)} of ${name} is NOT NULL and has no default, and no field fills it. Map a field to it, or give it a default.`,
    );
  }
}

function isWithin(key: UniqueKey, names: string[]): boolean {
  return key.parts.every(({ column }) => names.some((name) => sameName(name, column)));
}

function isNamed(key: UniqueKey, named: string[]): boolean {
  return key.parts.length === named.length && isWithin(key, named);
}

function checkNamedKey(table: string, keys: UniqueKey[], named: string[]): void {
  if (named.length === 0 || keys.some((key) => isNamed(key, named))) return;
  throw new Failure(
    `${table} has no unique key (${named.join(', ')}), so nothing would keep such rows from doubling. Add that key to the table, or leave out --key.`,
  );
}

function chooseUpsertKey(table: string, keys: UniqueKey[], named: string[], fields: Field[]): UniqueKey {
  const filled = fields.map(({ target }) => target);
  const chosen = keys.find((key) => (named.length > 0 ? isNamed(key, named) : isWithin(key, filled)));
  if (chosen) return chosen;
  if (keys.length === 0)
    throw new Failure(
      `An upsert needs a key, and ${table} has none. Add a primary key; for a new table, name it with --key.`,
    );
  const known = keys.map(({ parts }) => `(${parts.map(({ column }) => column).join(', ')})`).join(' and ');
  throw new Failure(
    `An upsert matches rows on a unique key that the source fills. The unique keys of ${table} are ${known}.`,
  );
}
