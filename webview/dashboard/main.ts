import type { DashboardHost, DashboardPage } from '../../src/protocol/dashboard-page';
import { element } from '../shared/element';
import { connectToHost } from '../shared/host';
import { DashboardSheet } from './dashboard-sheet';
import './dashboard.css';

const page: DashboardPage = { show: (view) => sheet.show(view) };
const host = connectToHost<DashboardHost>(page);
const sheet = new DashboardSheet(document.body.appendChild(element('div', 'sheet')), host);
void host.ready();
