import { Graph, layout } from '@dagrejs/dagre';
import { html, svg, type TemplateResult } from 'lit';
import type { RunState, StageState } from '../../src/protocol/run-state';
import { formatCount } from '../../src/protocol/wording';
import { shownStatus, statusIcon, type ShownStatus } from './attempts';

const NODE = { width: 250, height: 28 };

interface Point {
  x: number;
  y: number;
}

interface Layout {
  width: number;
  height: number;
  centres: Map<string, Point>;
  edges: Point[][];
}

/** The run's stages, each below those that it follows. */
export class StageGraph {
  private layout?: Layout;

  constructor(
    private readonly run: RunState,
    private readonly onSelect: (stage: StageState) => void,
  ) {}

  template(selected: StageState): TemplateResult {
    const stages = [...this.run.stages.values()];
    if (this.layout?.centres.size !== stages.length) this.layout = layOut(stages);
    const { width, height, centres, edges } = this.layout;
    const edge = (points: Point[]): TemplateResult =>
      svg`<polyline marker-end="url(#arrow)" points=${points.map(({ x, y }) => `${x},${y}`).join(' ')} />`;
    return html`
      <div class="stage-graph" role="group" aria-label="Stages">
        <svg width=${width} height=${height} aria-hidden="true">
          <marker id="arrow" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0,0 L6,3 L0,6 z" />
          </marker>
          ${edges.map(edge)}
        </svg>
        ${stages.map((stage) => this.node(stage, centres.get(stage.id), stage === selected))}
      </div>
    `;
  }

  private node(stage: StageState, { x, y }: Point = { x: 0, y: 0 }, isSelected: boolean): TemplateResult {
    const { width, height } = NODE;
    const { title, tasks, counts } = stage;
    return html`
      <button
        class="stage"
        title=${title}
        aria-pressed=${isSelected}
        .style=${`left: ${x - width / 2}px; top: ${y - height / 2}px; width: ${width}px; height: ${height}px`}
        @click=${(): void => this.onSelect(stage)}
      >
        ${statusIcon(stageStatus(this.run, stage))}<span class="clipped">${title}</span>
        <span class="quiet"
          >${tasks.length > 1 ? `${formatCount(counts.completed)}/${formatCount(tasks.length)}` : ''}</span
        >
      </button>
    `;
  }
}

function stageStatus(run: RunState, { counts, tasks }: StageState): ShownStatus {
  if (counts.completed === tasks.length) return 'completed';
  if (counts.running + counts.queued > 0) return shownStatus(run, 'running');
  if (counts.failed > 0) return 'failed';
  return run.status === 'running' ? 'queued' : 'cancelled';
}

function layOut(stages: StageState[]): Layout {
  const graph = new Graph().setGraph({ ranksep: 14, nodesep: 16, marginx: 1, marginy: 1 });
  for (const { id } of stages) graph.setNode(id, { ...NODE });
  for (const { id, after } of stages) {
    for (const earlier of after) if (graph.hasNode(earlier)) graph.setEdge(earlier, id, {});
  }
  layout(graph);
  const { width, height } = graph.graph() as Layout;
  return {
    width,
    height,
    centres: new Map(stages.map(({ id }) => [id, graph.node(id) as Point])),
    edges: graph.edges().map((edge) => (graph.edge(edge) as { points: Point[] }).points),
  };
}
