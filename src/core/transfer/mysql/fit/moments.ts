import type { MomentType } from '../column-type';
import type { Fitting } from './fitting';

const MICROS_PER_DAY = 86_400_000_000;
const CLOCK = String.raw`([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?`;

/** A value as microseconds since the epoch or midnight, and the nanoseconds past those. */
interface Moment {
  micros: string;
  nanos?: string;
  /** Every value is a multiple of this many microseconds. */
  step: number;
}

const remainder = (number: string, unit: number): string => `((${number} % ${unit} + ${unit}) % ${unit})`;

export function fitMoment(fit: Fitting, column: MomentType): void {
  const [first, last] = column.range;
  const outOfRange = `is outside ${first.slice(0, 10)} to ${last.slice(0, 10)}`;
  if (fit.type.kind === 'date' && column.kind === 'date') {
    fit.require(`${fit.value} BETWEEN DATE '${first.slice(0, 10)}' AND DATE '${last.slice(0, 10)}'`, outOfRange);
    return;
  }
  const moment = column.kind === 'time' ? timeOfDay(fit) : instant(fit);
  if (!moment) {
    fit.refuse();
    return;
  }
  const { micros, nanos = '0' } = moment;
  if (fit.type.kind !== 'time')
    fit.require(`${micros} IS NOT NULL`, fit.type.kind === 'text' ? 'is not a real date or time' : outOfRange);
  fit.value = micros;
  const unit = column.kind === 'date' ? MICROS_PER_DAY : 10 ** (6 - column.digits);
  if (moment.nanos ?? moment.step < unit) {
    const past = remainder(micros, unit);
    const cut = `TRY(${micros} - ${past})`;
    const round = `TRY(${cut} + if(${past} * 1000 + ${nanos} >= ${unit * 500}, ${unit}, 0))`;
    const problem = column.kind === 'date' ? 'has a time of day' : `has more than ${column.digits} digits of a second`;
    fit.repair(`${micros} % ${unit} = 0 AND ${nanos} = 0`, problem, { round, cut }, { widens: unit > 1 });
  }
  const kept = fit.value;
  if (column.kind === 'time') {
    fit.value = `printf('%02d:%02d:%02d.%06d', ${kept} // 3600000000, ${kept} // 60000000 % 60, ${kept} // 1000000 % 60, ${kept} % 1000000)`;
    return;
  }
  const remedy = last.startsWith('9999') ? undefined : 'use a DATETIME column';
  fit.require(`${kept} BETWEEN epoch_us(TIMESTAMP '${first}') AND epoch_us(TIMESTAMP '${last}')`, outOfRange, {
    remedy,
  });
  fit.value = `TRY(make_timestamp(${kept})${column.kind === 'date' ? '::DATE' : ''})`;
}

/** A zoned value counts from the epoch too, which makes it UTC. */
function instant(fit: Fitting): Moment | undefined {
  const { type, value } = fit;
  if (type.kind === 'date') return { micros: `TRY(epoch_us(${value}))`, step: MICROS_PER_DAY };
  if (type.kind === 'timestamp') return counted(value, type.digits);
  if (type.kind !== 'text') return undefined;
  fit.require(
    fit.matches(String.raw`\d{4}-\d\d-\d\d([T ]${CLOCK}(Z|[-+](0\d|1[0-4])(:?[0-5]\d)?)?)?`),
    'is not a date such as 2024-01-31 or 2024-01-31 12:00:00',
  );
  return parsed(value, 'TIMESTAMPTZ');
}

function timeOfDay(fit: Fitting): Moment | undefined {
  const { type, value } = fit;
  if (type.kind === 'time') return counted(type.zoned ? `timezone('UTC', ${value})::TIME` : value, type.digits);
  if (type.kind !== 'text') return undefined;
  fit.require(fit.matches(CLOCK), 'is not a time such as 12:00:00');
  return parsed(value, 'TIME');
}

function counted(value: string, digits: 6 | 9): Moment {
  if (digits === 6) return { micros: `epoch_us(${value})`, step: 1 };
  const nanos = remainder(`epoch_ns(${value})`, 1000);
  return { micros: `(epoch_ns(${value}) // 1000 - (epoch_ns(${value}) % 1000 < 0)::INTEGER)`, nanos, step: 1 };
}

function parsed(text: string, type: string): Moment {
  return {
    micros: String.raw`epoch_us(TRY_CAST(regexp_replace(${text}, '(\.\d{6})\d+', '\1') AS ${type}))`,
    nanos: String.raw`rpad(regexp_extract(${text}, '\.\d{6}(\d{1,3})', 1), 3, '0')::INTEGER`,
    step: 1,
  };
}
