import 'element-plus/es/components/dialog/style/css';
import { ElDialog } from 'element-plus/es/components/dialog/index.mjs';
import { offerVueDialog } from './vue-dialog.js';

offerVueDialog(ElDialog, 'modelValue');
