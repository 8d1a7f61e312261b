import * as vscode from 'vscode';
import type { Engine } from '../../core/engines/engine';
import type { Workbench } from '../../core/workbench';
import { cancellation } from '../../protocol/failure';
import { confirm } from '../shared/notify';
import { askChoice, type Frame } from '../shared/prompts';
import { requireTrust } from '../shared/trust';
import { engineChoice } from './engine-looks';
import type { FileEngines } from './file-engines';
import { describeLostState, nameOfFile, sessionOf } from './impact';
import type { LiveConfig } from './live-config';

const TITLE = 'Choose Engine';

/** Says which engine some work runs on. It waits for the configuration, and never switches engines unasked. */
export class EngineChooser {
  private readonly left = new vscode.EventEmitter<{ file: vscode.Uri; engine: Engine }>();
  /** A file has been switched away from this engine. */
  readonly onDidLeave = this.left.event;

  constructor(
    private readonly workbench: Workbench,
    private readonly config: LiveConfig,
    readonly files: FileEngines,
  ) {}

  get hasChoice(): boolean {
    return this.workbench.engines.length > 1;
  }

  find(name: string): Engine | undefined {
    return this.workbench.engines.find((engine) => engine.name === name);
  }

  /** The engine named `first` heads the list, so that Enter keeps it. */
  async ask(frame: Frame, placeholder: string, first?: string): Promise<string> {
    await this.config.settled();
    const engines = this.workbench.engines.toSorted((a, b) => Number(b.name === first) - Number(a.name === first));
    return (await askChoice(frame, { placeholder, choices: engines.map(engineChoice) })).name;
  }

  /** `name`, or the user's choice if that engine is gone. */
  async existing(name: string): Promise<string> {
    await this.config.settled();
    if (this.find(name)) return name;
    const cause =
      this.config.problem === undefined
        ? 'is no longer in lakedeck.json'
        : 'is unknown while lakedeck.json has an error';
    return this.ask({ title: TITLE }, `The engine ${name} ${cause}. Which one instead?`);
  }

  async forFile(file: vscode.Uri): Promise<string> {
    const engine = await this.existing(this.files.of(file));
    this.files.set(file, engine);
    return engine;
  }

  async switchFile(file: vscode.Uri): Promise<void> {
    requireTrust();
    const [name, before] = [nameOfFile(file), this.files.of(file)];
    const chosen = await this.ask({ title: TITLE }, `Which engine runs ${name}?`, before);
    if (chosen === before) return;
    const engine = this.find(before);
    if (engine?.clusters.some(({ sessions }) => sessions.get(sessionOf(file)))) {
      const question = `Switch ${name} from ${before} to ${chosen}?`;
      if (!(await confirm(question, describeLostState([name]), 'Switch'))) throw cancellation();
    }
    this.files.set(file, chosen);
    if (engine) this.left.fire({ file, engine });
  }
}
