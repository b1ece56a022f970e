import { workbenchSuite } from './workbench/suite.js';

workbenchSuite('/vue/');
