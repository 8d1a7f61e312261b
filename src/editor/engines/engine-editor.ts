import type { Engine } from '../../core/engines/engine';
import { engineSchema, type EngineSettings } from '../../core/engines/settings';
import type { Workbench } from '../../core/workbench';
import { engineNameSchema } from '../../core/workspace/config';
import { Failure } from '../../protocol/failure';
import { confirm } from '../shared/notify';
import { askText } from '../shared/prompts';
import { askSettings } from './ask-settings';
import { Budget } from './budget';
import { changesBetween } from './config-changes';
import { describeImpact } from './impact';
import type { LiveConfig } from './live-config';

/** Creates, edits and deletes the engines of lakedeck.json. */
export class EngineEditor {
  readonly budget: Budget;

  constructor(
    workbench: Workbench,
    private readonly config: LiveConfig,
  ) {
    this.budget = new Budget(workbench, config);
  }

  async create(): Promise<void> {
    const { engines } = await this.config.forEditing();
    const validate = (text: string): string | undefined =>
      Object.hasOwn(engines, text.trim())
        ? 'There is an engine of that name already.'
        : engineNameSchema.safeParse(text.trim()).error?.issues[0]?.message;
    const question = { prompt: 'A name for the engine.', placeholder: 'etl', validate };
    const name = (await askText({ title: 'Create Engine' }, question)).trim();
    const defaults = engineSchema.parse({});
    const settings = await askSettings(`Create Engine ${name}`, 'Create', defaults);
    // The type is always written, so that an engine of all defaults has an entry.
    await this.save(name, { ...defaults, type: undefined }, settings);
  }

  async edit({ name }: Engine): Promise<void> {
    const before = (await this.config.forEditing()).engines[name];
    if (!before) throw new Failure(`The engine ${name} is no longer in lakedeck.json.`);
    await this.save(name, before, await askSettings(`Edit Engine ${name}`, 'Save', before));
  }

  async delete(engine: Engine): Promise<void> {
    await this.config.forEditing();
    const detail = `${describeImpact([engine], 'finish')}\nThe warehouse’s tables and the usage so far stay.`.trim();
    if (await confirm(`Delete the engine ${engine.name}?`, detail, 'Delete'))
      await this.config.edit([[['engines', engine.name], undefined]]);
  }

  private async save(name: string, before: Partial<EngineSettings>, settings: EngineSettings): Promise<void> {
    const config = await this.config.forEditing();
    await this.budget.confirmIsolation({ ...config, engines: { ...config.engines, [name]: settings } });
    await this.config.edit(changesBetween(['engines', name], before, settings));
  }
}
