import '@angular/compiler';
import { Component } from '@angular/core';
import { MatDialog } from '@angular/material/dialog';
import { createApplication } from '@angular/platform-browser';
import { offerDialog } from './dialog-tools.js';

const Editor = Component({ selector: 'app-editor', template: '<input aria-label="Name">' })(class {});
const application = createApplication();
offerDialog(async () => (await application).injector.get(MatDialog).open(Editor));
