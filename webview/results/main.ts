import type { ResultsHost, ResultsPage } from '../../src/protocol/results-page';
import { element } from '../shared/element';
import { connectToHost } from '../shared/host';
import { ResultsPanel } from './results-panel';
import './results.css';

const page: ResultsPage = { update: (update) => panel.update(update) };
const host = connectToHost<ResultsHost>(page);
const panel = new ResultsPanel(document.body.appendChild(element('div', 'page')), host);
void host.ready();
