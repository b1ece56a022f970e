import { provideZonelessChangeDetection } from '@angular/core';
import { angularSuite } from './angular-suite.js';

describe('Angular without zone.js', () => angularSuite(provideZonelessChangeDetection(), { zoned: false }));
