import Modal from 'ant-design-vue/es/modal/index.js';
import { offerVueDialog } from './vue-dialog.js';

offerVueDialog(Modal, 'open');
