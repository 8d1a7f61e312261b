import * as z from 'zod';
import { UsageHistory } from '../../core/usage/history';
import { ratesSchema, type Rates } from '../../core/usage/rates';
import type { Workbench } from '../../core/workbench';
import { configSchema, type Config } from '../../core/workspace/config';
import { cancellation } from '../../protocol/failure';
import { formatDollars, isSpent, type UsageReport } from '../../protocol/usage';
import { confirm } from '../shared/notify';
import { askForm, type Field } from './ask-form';
import { askNumber } from './ask-number';
import { changesBetween } from './config-changes';
import { describeImpact } from './impact';
import type { LiveConfig } from './live-config';

const RATE_LABELS: Record<keyof Rates, string> = {
  perGbScanned: 'Dollars a GB scanned',
  minimumMbPerTask: 'Least MB a task',
  perCuHour: 'Dollars a CU-hour',
  perCuMonth: 'Dollars a CU-month',
};

/** The user's changes to the budget and the rate card. */
export class Budget {
  constructor(
    private readonly workbench: Workbench,
    private readonly config: LiveConfig,
  ) {}

  async set(): Promise<void> {
    const config = await this.config.forEditing();
    const { cost } = await this.usageUnder(config);
    const prompt = `The budget, in dollars of estimated usage; ${formatDollars(cost)} is spent. Leave it empty for none.`;
    const schema = configSchema.shape.budget;
    const budget = await askNumber({ title: 'Set Budget' }, { prompt, value: config.budget, schema });
    await this.confirmIsolation({ ...config, budget });
    await this.config.edit([[['budget'], budget]]);
  }

  async topUp(): Promise<void> {
    const config = await this.config.forEditing();
    if (config.budget === undefined) return this.set();
    const spent = `${formatDollars((await this.usageUnder(config)).cost)} of ${formatDollars(config.budget)} is spent`;
    const prompt = `Dollars to add to the budget; ${spent}. Nobody is charged.`;
    const amount = (await askNumber({ title: 'Top Up' }, { prompt, value: 10, schema: z.number().positive() })) ?? 0;
    // Both may have moved while the question was open.
    const { cost, budget = 0 } = await this.usageUnder(await this.config.forEditing());
    await this.config.edit([[['budget'], Number((Math.max(budget, cost) + amount).toFixed(8))]]);
  }

  async editRates(): Promise<void> {
    const config = await this.config.forEditing();
    const rates = { ...config.rates };
    const field = (key: keyof Rates): Field => ({
      label: RATE_LABELS[key],
      shown: String(rates[key]),
      ask: async (frame) => {
        const schema = ratesSchema.shape[key];
        rates[key] = schema.parse(
          await askNumber(frame, { prompt: schema.description ?? '', value: rates[key], schema }),
        );
      },
    });
    await askForm('Edit Rate Card', 'Save', () => ratesSchema.keyof().options.map(field));
    await this.confirmIsolation({ ...config, rates });
    await this.config.edit(changesBetween(['rates'], config.rates, rates));
  }

  /** Asks before a change that would spend the budget under someone's work. "No" rejects with a cancellation. */
  async confirmIsolation(next: Config): Promise<void> {
    if (next.budget === undefined) return;
    const usage = await this.usageUnder(next);
    const impact = describeImpact(
      this.workbench.engines.filter(({ isPublic }) => !isPublic),
      'stop',
    );
    if (!isSpent(usage) || !impact) return;
    const cause = `The estimate of ${formatDollars(usage.cost)} would reach the budget of ${formatDollars(next.budget)}.`;
    if (!(await confirm('Isolate the private engines?', `${cause}\n${impact}`, 'Isolate'))) throw cancellation();
  }

  private async usageUnder(config: Config): Promise<UsageReport> {
    this.workbench.manager.flushUsage();
    return (await new UsageHistory(this.workbench.state, config).refresh()).report();
  }
}
