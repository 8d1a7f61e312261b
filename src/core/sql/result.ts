import { Failure } from '../../protocol/failure';
import type { Cell, ExportFormat, PageRequest, ResultColumn } from '../../protocol/results';
import type { Cluster } from '../engines/cluster';
import type { Compute } from '../engines/compute';
import { isUp } from '../engines/status';

/** A statement's rows, which stay with the worker until they are released. */
export class Result {
  constructor(
    private readonly cluster: Cluster,
    private readonly id: string,
    readonly columns: ResultColumn[],
    readonly firstRows: Cell[][],
  ) {
    cluster.useResult(id);
  }

  async page(request: PageRequest): Promise<Cell[][]> {
    return this.worker.page(this.id, request);
  }

  /** Writes all the rows to a temporary file, which the caller removes, and returns its path. */
  async export(format: ExportFormat): Promise<string> {
    return this.worker.exportResult(this.id, format);
  }

  async release(): Promise<void> {
    await this.cluster.releaseResult(this.id);
  }

  private get worker(): Compute['worker'] {
    if (!isUp(this.cluster.status)) {
      throw new Failure(`These rows went with cluster ${this.cluster.name}. Run the statement again.`, {
        clusterLost: true,
      });
    }
    this.cluster.touchResults();
    return this.cluster.compute.worker;
  }
}
