import { openAdminBench } from '../admin-bench.js';
import { tasksOn, type Task } from '../task.js';
import { openTradingBench } from '../trading-bench.js';
import { ADMIN_TASKS } from './admin.js';
import { NAVIGATION, QUESTIONS, SEVERAL_CHANGES, SINGLE_CHANGES } from './changes.js';
import { CONFLICTS, FAILURES, PLANTED_INSTRUCTIONS, STALE_TARGETS } from './hazards.js';

export const TASKS: Task[] = [
  ...tasksOn(openTradingBench, [
    ...SINGLE_CHANGES,
    ...SEVERAL_CHANGES,
    ...NAVIGATION,
    ...QUESTIONS,
    ...FAILURES,
    ...STALE_TARGETS,
    ...CONFLICTS,
    ...PLANTED_INSTRUCTIONS,
  ]),
  ...tasksOn(openAdminBench, ADMIN_TASKS),
];
