import { engineSchema, type EngineSettings } from '../../core/engines/settings';
import { countOf, formatCount } from '../../protocol/wording';
import { askChoice, type Choice } from '../shared/prompts';
import { askForm, type Field } from './ask-form';
import { askNumber } from './ask-number';
import { askSchedule, describeSchedule } from './ask-schedule';

type NumberKey = 'size' | 'clusters' | 'elasticClusters' | 'maxConcurrency' | 'queueTimeLimitSeconds';

const BILLING: Choice<EngineSettings['billing']>[] = [
  { label: 'Pay-as-you-go', description: 'by CU-hours; it can suspend', value: 'pay-as-you-go' },
  { label: 'Monthly', description: 'by resident CUs, from the moment that it is saved; it stays up', value: 'monthly' },
];

const AUTO_RESUME: Choice<boolean>[] = [
  { label: 'On', description: 'a task wakes the suspended engine', value: true },
  { label: 'Off', description: 'the task is refused', value: false },
];

export async function askSettings(title: string, finish: string, initial: EngineSettings): Promise<EngineSettings> {
  const settings = { ...initial };
  await askForm(title, finish, () => [
    ...generalFields(settings),
    ...(settings.billing === 'monthly' ? [] : suspendFields(settings)),
  ]);
  return settings.billing === 'monthly' ? { ...settings, schedule: undefined } : settings;
}

function generalFields(settings: EngineSettings): Field[] {
  const number = (label: string, key: NumberKey, show: (value: number) => string): Field => ({
    label,
    shown: show(settings[key]),
    ask: async (frame) => {
      const schema = engineSchema.shape[key];
      const answer = await askNumber(frame, { prompt: schema.description ?? label, value: settings[key], schema });
      settings[key] = schema.parse(answer);
    },
  });
  return [
    number('Cluster size', 'size', (size) => countOf(size, 'CU')),
    number('Resident clusters', 'clusters', formatCount),
    number('Elastic clusters', 'elasticClusters', (count) => (count > 0 ? `up to ${count} more` : 'none')),
    number('Concurrency', 'maxConcurrency', (count) => `${countOf(count, 'task')} a cluster`),
    number('Queue time limit', 'queueTimeLimitSeconds', (seconds) => `${seconds} s`),
    {
      label: 'Billing',
      shown: settings.billing,
      ask: async (frame) =>
        (settings.billing = await askChoice(frame, { placeholder: 'How is its usage estimated?', choices: BILLING })),
    },
    {
      label: 'Auto-resume',
      shown: settings.autoResume ? 'on' : 'off',
      ask: async (frame) =>
        (settings.autoResume = await askChoice(frame, { placeholder: 'May a task wake it?', choices: AUTO_RESUME })),
    },
  ];
}

function suspendFields(settings: EngineSettings): Field[] {
  const { suspendAfterIdleSeconds: value, schedule } = settings;
  const idleQuestion = {
    prompt: 'Seconds without a task before it suspends. Leave it empty for never.',
    value,
    schema: engineSchema.shape.suspendAfterIdleSeconds,
  };
  return [
    {
      label: 'Suspend when idle',
      shown: value === null ? 'never' : `after ${value} s`,
      ask: async (frame) => (settings.suspendAfterIdleSeconds = (await askNumber(frame, idleQuestion)) ?? null),
    },
    {
      label: 'Weekly schedule',
      shown: describeSchedule(schedule),
      ask: async (frame) => (settings.schedule = await askSchedule(frame, schedule)),
    },
  ];
}
