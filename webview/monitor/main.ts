import type { LogEvent } from '../../src/protocol/events';
import type { MonitorHost, MonitorPage } from '../../src/protocol/monitor-page';
import { element } from '../shared/element';
import { connectToHost } from '../shared/host';
import { RunView } from './run-view';
import './monitor.css';

let view: RunView | undefined;

const page: MonitorPage = {
  append: (text) => {
    const events = JSON.parse(text) as LogEvent[];
    const [first] = events;
    if (first?.type === 'run-start') {
      view?.close();
      view = new RunView(document.body.appendChild(element('div', 'sheet')), host, first);
    }
    view?.append(events);
  },
  setStanding: (standing) => view?.setStanding(standing),
};
const host = connectToHost<MonitorHost>(page);
void host.ready();
