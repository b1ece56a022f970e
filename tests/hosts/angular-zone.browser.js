import 'zone.js';
import { provideZoneChangeDetection } from '@angular/core';
import { angularSuite } from './angular-suite.js';

describe('Angular with zone.js', () => angularSuite(provideZoneChangeDetection(), { zoned: true }));
