import type { Skill } from '../skill.js';
import { admin } from './admin.js';
import { adminImport } from './admin-import.js';
import { backtests } from './backtests.js';
import { charts } from './charts.js';
import { contacts } from './contacts.js';
import { orders } from './orders.js';
import { prices } from './prices.js';
import { runs } from './runs.js';
import { synth } from './synth.js';

/** In the order in which they get to read a message. */
export const SKILLS: Skill[] = [adminImport, admin, contacts, orders, runs, prices, backtests, charts, synth];
