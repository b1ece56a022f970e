import { Modal } from 'bootstrap';
import 'bootstrap/dist/css/bootstrap.css';
import { offerDialog } from './dialog-tools.js';

document.body.insertAdjacentHTML(
  'beforeend',
  `<div class="modal fade" tabindex="-1"><div class="modal-dialog"><div class="modal-content">
    <div class="modal-body"><input aria-label="Name"></div>
  </div></div></div>`,
);
offerDialog(() => Modal.getOrCreateInstance('.modal').show());
