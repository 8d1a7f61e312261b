import type { TransferHost, TransferPage } from '../../src/protocol/transfer-page';
import { element } from '../shared/element';
import { connectToHost } from '../shared/host';
import { TransferSheet } from './transfer-sheet';
import './transfer.css';

const page: TransferPage = { update: (changed) => sheet.update(changed) };
const host = connectToHost<TransferHost>(page);
const sheet = new TransferSheet(document.body.appendChild(element('div', 'sheet')), host);
void host.ready();
