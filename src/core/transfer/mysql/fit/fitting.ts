import { quoteText } from '../../../sql/quote';
import type { Loss } from '../../spec';
import type { ValueType } from '../../value-type';

export interface Rule {
  /** SQL that is true for a value that breaks the rule. */
  broken: string;
  /** Follows the value in a message: "is too long". */
  problem: string;
  /** The losses that would let the value in. */
  losses: Loss[];
  /** A wider column would hold the value. */
  widens: boolean;
  /** What else would let it in, other than a different value: "use a LONGTEXT column". */
  remedy?: string;
  /** The rule is about the whole row, though one field carries it. */
  ofRow?: boolean;
}

type Remedies = Partial<Pick<Rule, 'losses' | 'widens' | 'remedy'>>;

/** Follows one source value on its way into one column, and collects what must be true of it for nothing to change. */
export class Fitting {
  /** SQL for the value so far. It must not fail, even for a value that breaks a rule. */
  value: string;
  readonly rules: Rule[] = [];
  readonly losses: { loss: Loss; when: string }[] = [];

  constructor(
    readonly source: string,
    readonly sourceType: string,
    readonly type: ValueType,
    private readonly allowed: Loss[],
  ) {
    this.value = source;
  }

  require(holds: string, problem: string, remedies: Remedies = {}): void {
    this.rules.push({ broken: this.unless(holds), problem, losses: [], widens: false, ...remedies });
  }

  /** A rule with ways round it. If the user allows one, it gives the value from here on, and this returns true. */
  repair(holds: string, problem: string, repairs: Partial<Record<Loss, string>>, remedies: Remedies = {}): boolean {
    const loss = this.allowed.find((allowed) => repairs[allowed]);
    if (!loss) {
      this.require(holds, problem, { widens: true, losses: Object.keys(repairs) as Loss[], ...remedies });
      return false;
    }
    this.losses.push({ loss, when: this.unless(holds) });
    this.value = repairs[loss] ?? this.value;
    return true;
  }

  /** For types that have no conversion. A column of NULLs fits all the same. */
  refuse(): void {
    this.require('false', `is a ${this.sourceType}, which does not convert`, { remedy: 'use a text column' });
    this.value = 'NULL::VARCHAR';
  }

  matches(pattern: string, text = this.value): string {
    return `regexp_full_match(${text}, ${quoteText(pattern)})`;
  }

  private unless(holds: string): string {
    return `(${this.source} IS NOT NULL AND (${holds}) IS NOT TRUE)`;
  }
}
