import { engineSchema, type Schedule } from '../../core/engines/settings';
import { askChoice, askText, type Choice, type Frame } from '../shared/prompts';
import { askSteps, type Step } from '../shared/steps';

type Action = 'suspend' | 'start';
/** The weekdays of each action, as cron writes them. */
type Days = Record<Action, string>;

const KINDS: Choice<Days | 'cron' | 'none'>[] = [
  { label: 'Working days', description: 'Monday to Friday', value: { suspend: 'MON-FRI', start: 'MON-FRI' } },
  { label: 'Every day', value: { suspend: '*', start: '*' } },
  { label: 'Weekends off', description: 'suspend on Friday, start on Monday', value: { suspend: 'FRI', start: 'MON' } },
  { label: 'Cron patterns', description: 'any other days and times', value: 'cron' },
  { label: 'No schedule', value: 'none' },
];

const TIME = /^([01]?\d|2[0-3]):([0-5]\d)$/;
const USUAL_TIMES: Record<Action, string> = { suspend: '19:00', start: '08:00' };
const { shape } = engineSchema.shape.schedule.unwrap();

export async function askSchedule(frame: Frame, before: Schedule | undefined): Promise<Schedule | undefined> {
  const kind = await askChoice(frame, { placeholder: 'On which days does it suspend and start?', choices: KINDS });
  if (kind === 'none') return undefined;
  const answers: Partial<Schedule> = { ...before };
  const askKey = async (step: Frame, key: keyof Schedule, prompt: string): Promise<void> => {
    const read = (text: string): string | undefined => text.trim() || (key === 'suspend' ? '' : undefined);
    const validate = (text: string): string | undefined => shape[key].safeParse(read(text)).error?.issues[0]?.message;
    answers[key] = read(await askText(step, { prompt, value: answers[key], validate }));
  };
  const when = (action: Action, hint: string): Step => ({
    ask: async (step) => {
      if (kind === 'cron') return askKey(step, action, `${shape[action].description ?? ''}${hint}`);
      const time = await askText(step, {
        prompt: `When to ${action}, as HH:MM.${hint}`,
        value: readPattern(answers[action])?.time ?? USUAL_TIMES[action],
        validate: (text) =>
          TIME.test(text.trim()) || (hint && !text.trim()) ? undefined : 'Enter a time such as 19:00.',
      });
      const [, hour, minute] = TIME.exec(time.trim()) ?? [];
      answers[action] = hour && `${Number(minute)} ${Number(hour)} * * ${kind[action]}`;
    },
  });
  await askSteps(frame.title, [
    when('suspend', ''),
    when('start', ' Leave it empty to start only on demand.'),
    {
      ask: (step) =>
        askKey(step, 'timeZone', 'The time zone, such as Europe/Berlin. Leave it empty for this machine’s.'),
    },
  ]);
  return engineSchema.shape.schedule.parse(answers);
}

export function describeSchedule(schedule: Schedule | undefined): string {
  if (!schedule) return 'none';
  const steps = (['suspend', 'start'] as const).flatMap((action) => {
    const pattern = schedule[action];
    const plain = readPattern(pattern);
    return pattern === undefined ? [] : `${action} ${plain ? `${plain.days} at ${plain.time}` : pattern}`;
  });
  return [...steps, ...(schedule.timeZone ? [schedule.timeZone] : [])].join(', ');
}

/** Reads a pattern that names one time of day. */
function readPattern(pattern = ''): { time: string; days: string } | undefined {
  const [, minute, hour, days] = /^(\d+) (\d+) \* \* (\S+)$/.exec(pattern) ?? [];
  if (!minute || !hour || !days) return undefined;
  return { time: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`, days: days === '*' ? 'daily' : days };
}
