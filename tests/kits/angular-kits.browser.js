// Components are compiled in the browser here, so queries are declared with decorators.
import '@angular/compiler';
import { SelectionModel } from '@angular/cdk/collections';
import { provideLocationMocks } from '@angular/common/testing';
import { Component, inject, provideZonelessChangeDetection, signal, ViewChild, ViewChildren } from '@angular/core';
import { FormControl, FormGroup, NgControl, ReactiveFormsModule, Validators } from '@angular/forms';
import { MatCheckboxModule } from '@angular/material/checkbox';
import { MatDialog } from '@angular/material/dialog';
import { MatInputModule } from '@angular/material/input';
import { MatPaginator } from '@angular/material/paginator';
import { MatRadioModule } from '@angular/material/radio';
import { MatSelectModule } from '@angular/material/select';
import { MatSort, MatSortModule } from '@angular/material/sort';
import { MatTableModule } from '@angular/material/table';
import { createApplication } from '@angular/platform-browser';
import { provideRouter, Router, RouterOutlet } from '@angular/router';
import { expect } from 'chai';
import { defer, delay, of, tap } from 'rxjs';
import { injectFormPort, injectPort, injectRouterPort, injectTablePort } from '../../src/hosts/angular.ts';
import { pagePorts } from '../../src/kits/page-ports.ts';
import { until } from '../../src/kits/polling.ts';
import { callPort } from '../../src/testing/index.ts';
import { afterTest, attach } from '../hosts/stage.js';

const imports = [
  ReactiveFormsModule,
  RouterOutlet,
  MatCheckboxModule,
  MatInputModule,
  MatPaginator,
  MatRadioModule,
  MatSelectModule,
  MatSortModule,
  MatTableModule,
];
let components = 0;

function component(template, construct, queries = {}) {
  class Part {
    constructor() {
      construct(this);
    }
  }
  for (const [name, query] of Object.entries(queries)) query(Part.prototype, name);
  return Component({ selector: `test-part-${++components}`, template, imports })(Part);
}

async function start(Root, ...providers) {
  const app = await createApplication({ providers: [provideZonelessChangeDetection(), ...providers] });
  afterTest(() => app.destroy());
  const box = attach();
  const { instance } = app.bootstrap(Root, box);
  await app.whenStable();
  return { app, box, instance };
}

const portNamed = (name) => pagePorts().find((port) => port.name === name);
const json = (value) => JSON.parse(JSON.stringify(value));
const answering = (work) => defer(() => of(work())).pipe(delay(5));

describe('injectFormPort, in a dialog of Angular Material', () => {
  const TEMPLATE = `<form [formGroup]="form">
    <mat-form-field><mat-label>Name</mat-label><input matInput formControlName="name"><mat-error>Enter a name</mat-error></mat-form-field>
    <mat-form-field><mat-label>PIN</mat-label><input matInput type="password" formControlName="pin"></mat-form-field>
    <mat-form-field><mat-label>Role</mat-label><mat-select formControlName="role">
      <mat-option [value]="1">Admin</mat-option><mat-option [value]="2">Editor</mat-option></mat-select></mat-form-field>
    <mat-radio-group formControlName="size" aria-label="Size">
      <mat-radio-button value="s">Small</mat-radio-button><mat-radio-button value="m">Medium</mat-radio-button></mat-radio-group>
    <mat-checkbox formControlName="active">Active</mat-checkbox>
    <div formGroupName="home"><label>Floor <input type="number" formControlName="floor"></label></div>
  </form>`;

  async function userDialog({ withControls = true, submit } = {}) {
    const isFree = ({ value }) => answering(() => (value === 'root' ? { taken: true } : null));
    const form = new FormGroup(
      {
        id: new FormControl(7),
        name: new FormControl('Ann', Validators.required, isFree),
        pin: new FormControl('', Validators.pattern(/^\d+$/)),
        role: new FormControl(2),
        size: new FormControl('s'),
        active: new FormControl(true),
        home: new FormGroup({ floor: new FormControl(1) }),
      },
      ({ value }) => (value.role === 1 && !value.active ? { admin: 'An admin must be active' } : null),
    );
    const construct = (self) => {
      self.form = form;
      injectFormPort({
        name: 'user',
        form,
        submit,
        controls: withControls ? () => [...(self.controls ?? [])] : undefined,
      });
    };
    const { app } = await start(component('', () => {}));
    const dialog = app.injector
      .get(MatDialog)
      .open(component(TEMPLATE, construct, { controls: ViewChildren(NgControl) }));
    await until(() => portNamed('user'));
    return { form, dialog, port: portNamed('user') };
  }

  it('takes the fields, labels, choices and secrets from the view, and leaves with the dialog', async () => {
    const { port, dialog } = await userDialog();
    expect(json(port.actions.fill.input.properties)).to.eql({
      name: { type: 'string', description: 'Name; required' },
      pin: { type: 'string', description: 'PIN' },
      role: { enum: [1, 2], description: 'Role; 1=Admin; 2=Editor' },
      size: { enum: ['s', 'm'], description: 'Size; s=Small; m=Medium' },
      active: { type: 'boolean', description: 'Active' },
      'home.floor': { type: ['number', 'null'], description: 'Floor' },
    });
    expect([port.secrets, port.key()]).to.eql([['pin'], '7']);
    dialog.close();
    await until(() => !portNamed('user'), 5000);
    expect(portNamed('user')).to.equal(undefined);
  });

  it('does not fill a select whose options it cannot see', async () => {
    expect((await userDialog({ withControls: false })).port.actions.fill.input.properties).to.not.have.property('role');
  });

  it('fills the controls and the view, and undoes it', async () => {
    const { form } = await userDialog();
    const filled = await callPort('user', 'fill', { role: 1, 'home.floor': 3 });
    expect([form.value.home.floor, form.dirty, document.querySelector('mat-select').textContent]).to.eql([
      3,
      true,
      'Admin',
    ]);
    await filled.undo();
    expect(form.value).to.deep.include({ role: 2, home: { floor: 1 } });
  });

  it('gives the errors of fields, of slow validators and of the group, without a value', async () => {
    const { port } = await userDialog();
    await callPort('user', 'fill', { name: 'root', pin: 'hunter2', role: 1, active: false });
    const errors = { name: 'Enter a name', pin: 'pattern /^\\d+$/' };
    expect(port.inspect().errors).to.eql(errors);
    expect((await callPort('user', 'validate')).receipt.result.errors).to.include({
      name: errors.name,
      '': 'An admin must be active',
    });
  });

  it('subscribes to the request that `submit` returns', async () => {
    const saved = [];
    await userDialog({ submit: (user) => answering(() => (saved.push(user), { ...user })) });
    expect((await callPort('user', 'submit')).receipt.status).to.equal('done');
    expect(saved).to.eql([{ id: 7, name: 'Ann', pin: '', role: 2, size: 's', active: true, home: { floor: 1 } }]);
  });
});

describe('injectTablePort, on Angular Material', () => {
  const TEMPLATE = `<table mat-table matSort [dataSource]="rows()" (matSortChange)="reload()">
      <ng-container matColumnDef="name">
        <th mat-header-cell mat-sort-header *matHeaderCellDef>Name</th><td mat-cell *matCellDef="let row">{{ row.name }}</td>
      </ng-container>
      <tr mat-header-row *matHeaderRowDef="['name']"></tr><tr mat-row *matRowDef="let row; columns: ['name']"></tr>
    </table>
    <mat-paginator [length]="total()" [pageSize]="2" (page)="reload()" />`;

  it('pages, sorts, searches, selects and removes through the components', async () => {
    let stored = ['a', 'b', 'c', 'd', 'e'].map((name, id) => ({ id, name }));
    const [filters, selection] = [
      new FormGroup({ name: new FormControl(''), role: new FormControl(null) }),
      new SelectionModel(true),
    ];
    function construct(self) {
      const loading = signal(false);
      Object.assign(self, { rows: signal(stored.slice(0, 2)), total: signal(5), reload: () => load().subscribe() });
      function load() {
        loading.set(true);
        const found = stored.filter(({ name }) => name.includes(filters.value.name));
        if (self.sorter.direction === 'desc') found.reverse();
        const rows = structuredClone(found.slice(self.paginator.pageIndex * 2).slice(0, 2));
        return answering(() => {}).pipe(
          tap(() => (self.rows.set(rows), self.total.set(found.length), loading.set(false))),
        );
      }
      const remove = ({ id }) => answering(() => ((stored = stored.filter((row) => row.id !== id)), null));
      const [paginator, sorter] = [() => self.paginator, () => self.sorter];
      injectTablePort({ name: 'users', rows: self.rows, loading, load, filters, selection, paginator, sorter, remove });
    }
    const { box, app } = await start(
      component(TEMPLATE, construct, { paginator: ViewChild(MatPaginator), sorter: ViewChild(MatSort) }),
    );
    async function shownAfter(action, input) {
      expect((await callPort('users', action, input)).receipt.status).to.equal('done');
      await app.whenStable();
      return [...box.querySelectorAll('td')].map((cell) => cell.textContent).join('');
    }
    expect(await shownAfter('page', { page: 2 })).to.equal('cd');
    expect(box.querySelector('mat-paginator').textContent).to.include('3 – 4 of 5');
    expect(await shownAfter('sort', { by: 'name', order: 'desc' })).to.equal('ed');
    expect(box.querySelector('th').ariaSort).to.equal('descending');
    await shownAfter('select', { ids: [3] });
    expect(selection.selected).to.eql([{ id: 3, name: 'd' }]);
    expect(await shownAfter('remove', { id: 4 })).to.equal('dc');
    expect(await shownAfter('search', { name: 'a' })).to.equal('a');
  });
});

describe('injectRouterPort', () => {
  it("offers the routes, waits for the page's port and reports a guard's redirect", async () => {
    const page = (name) =>
      component(name, () => injectPort({ name, description: '', inspect: () => ({}), actions: {} }));
    const routes = [
      { path: '', pathMatch: 'full', redirectTo: 'denied' },
      { path: 'admin', children: [{ path: 'users', title: 'Users', loadComponent: async () => page('users') }] },
      { path: 'audit', component: page('audit'), canActivate: [() => inject(Router).parseUrl('/denied')] },
      { path: 'denied', component: page('denied'), data: { hidden: true } },
      { path: '**', component: page('missing') },
    ];
    await start(
      component('<router-outlet />', () => injectRouterPort({ router: inject(Router) })),
      provideRouter(routes),
      provideLocationMocks(),
    );
    expect(portNamed('router').actions.open.description).to.equal('Go to a page: /admin/users Users; /audit');
    await callPort('router', 'open', { path: '/admin/users' });
    expect(pagePorts().map(({ name }) => name)).to.have.members(['router', 'users']);
    expect((await callPort('router', 'open', { path: '/audit' })).reason).to.equal(
      'The app redirected from /audit to /denied.',
    );
  });
});
