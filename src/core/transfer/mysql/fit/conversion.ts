import { Failure } from '../../../../protocol/failure';
import type { Field } from '../../mapping';
import type { Loss } from '../../spec';
import { valueTypeOf } from '../../value-type';
import { parseColumnType, type ColumnType } from '../column-type';
import type { Profile } from '../profile';
import type { Column } from '../table';
import { Fitting, type Rule } from './fitting';
import { fitJson } from './json';
import { fitMoment } from './moments';
import { fitExactNumber, fitFloat } from './numbers';
import { fitBinary, fitMembers, fitText, fitUuid } from './texts';

/** How one field gets into its column unchanged, in DuckDB's SQL over a scan. */
export interface Conversion extends Field {
  column: Column;
  columnType: ColumnType;
  /** What is sent, for a value that breaks no rule. */
  value: string;
  /** None where the types alone prove that every value fits. */
  rules: Rule[];
  /** The changes that the user allows, each with the SQL that is true where it happens. */
  losses: { loss: Loss; when: string }[];
}

export function convert(field: Field, column: Column, allowed: Loss[], profile: Profile): Conversion {
  const columnType = parseColumnType(column.type, profile);
  const fit = new Fitting(field.sql, field.source.type, valueTypeOf(field.source.type), allowed);
  applyRules(fit, column, columnType);
  let { value, rules, losses } = fit;
  if (allowed.includes('null') && rules.length > 0) {
    if (!column.nullable)
      throw new Failure(`Column ${column.name} is NOT NULL, so a value that does not fit can't be made NULL.`);
    const misfit = anyBroken(rules);
    value = `CASE WHEN NOT ${misfit} THEN ${value} END`;
    losses = [
      ...losses.map(({ loss, when }) => ({ loss, when: `${when} AND NOT ${misfit}` })),
      { loss: 'null', when: misfit },
    ];
    rules = [];
  }
  // MySQL would put 0, the time or the next number in its place.
  if (!column.nullable) {
    const remedy = column.autoIncrement
      ? 'leave the column out with --map, for the server to number the rows'
      : undefined;
    const problem = 'is not allowed in a key or a NOT NULL column';
    rules = [...rules, { broken: `${field.sql} IS NULL`, problem, losses: [], widens: false, remedy }];
  }
  return { ...field, target: column.name, column, columnType, value, rules, losses };
}

export function anyBroken(rules: Rule[]): string {
  return `(${rules.map(({ broken }) => broken).join(' OR ') || 'false'})`;
}

/** True for a row that has a value that does not fit. */
export function isMisfit(conversions: Conversion[]): string {
  return anyBroken(conversions.flatMap(({ rules }) => rules));
}

function applyRules(fit: Fitting, column: Column, type: ColumnType): void {
  switch (type.kind) {
    case 'number':
      fitExactNumber(fit, type);
      break;
    case 'float':
      fitFloat(fit, type);
      break;
    case 'date':
    case 'datetime':
    case 'time':
      fitMoment(fit, type);
      break;
    case 'text':
      fitText(fit, type, column.charset);
      break;
    case 'enum':
    case 'set':
      fitMembers(fit, type, column.collation);
      break;
    case 'binary':
      fitBinary(fit, type);
      break;
    case 'json':
      fitJson(fit, type);
      break;
    case 'uuid':
      fitUuid(fit);
      break;
    case 'unsupported':
      throw new Failure(
        `Column ${column.name} is a ${column.type}, which Lakedeck can't load exactly. Leave it out with --map.`,
      );
  }
}
