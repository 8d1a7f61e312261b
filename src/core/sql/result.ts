import { Failure } from '../../protocol/failure';
import type { Cell, ExportFormat, PageRequest, ResultColumn } from '../../protocol/results';
import type { Cluster } from '../engines/cluster';

/** A statement's rows, which stay with the worker until they are released. */
export class Result {
  constructor(
    private readonly cluster: Cluster,
    private readonly id: string,
    readonly columns: ResultColumn[],
    readonly firstRows: Cell[][],
  ) {}

  async page(request: PageRequest): Promise<Cell[][]> {
    return this.worker.page(this.id, request);
  }

  /** Writes all the rows to a temporary file, which the caller removes, and returns its path. */
  async export(format: ExportFormat): Promise<string> {
    return this.worker.exportResult(this.id, format);
  }

  async release(): Promise<void> {
    await this.cluster.worker.release(this.id).catch(() => undefined); // They have gone with their cluster.
  }

  private get worker(): Cluster['worker'] {
    if (this.cluster.status === 'running') return this.cluster.worker;
    throw new Failure('These rows went with the engine’s process. Run the statement again.');
  }
}
