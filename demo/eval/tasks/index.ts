import type { Task } from '../task.js';
import { NAVIGATION, QUESTIONS, SEVERAL_CHANGES, SINGLE_CHANGES } from './changes.js';
import { CONFLICTS, FAILURES, PLANTED_INSTRUCTIONS, STALE_TARGETS } from './hazards.js';

export const TASKS: Task[] = [
  ...SINGLE_CHANGES,
  ...SEVERAL_CHANGES,
  ...NAVIGATION,
  ...QUESTIONS,
  ...FAILURES,
  ...STALE_TARGETS,
  ...CONFLICTS,
  ...PLANTED_INSTRUCTIONS,
];
