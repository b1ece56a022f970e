import { offerDialog } from './dialog-tools.js';

const dialog = document.body.appendChild(document.createElement('dialog'));
dialog.innerHTML = '<form method="dialog"><input aria-label="Name"> <button>OK</button></form>';
dialog.setAttribute('closedby', 'any');
offerDialog(() => dialog.showModal());
