/* global it */
// Components are compiled in the browser here. The workbench and the guide's example cover compiling ahead of time.
import '@angular/compiler';
import {
  ChangeDetectionStrategy,
  Component,
  CUSTOM_ELEMENTS_SCHEMA,
  Directive,
  inject,
  Injectable,
  NgZone,
  signal,
} from '@angular/core';
import { createApplication } from '@angular/platform-browser';
import { expect } from 'chai';
import { defer, throwError } from 'rxjs';
import { injectAgentSession, injectPort, injectTools } from '../../src/hosts/angular.ts';
import { callPort, scriptedModel } from '../../src/testing/index.ts';
import { afterTest, agent, attach, nextEvent, rendered, shows } from './stage.js';

const portOf = (run) => ({
  name: 'counter',
  description: 'A counter.',
  inspect: () => ({}),
  actions: { add: { description: 'Add.', run } },
});
const ADD = { target: 'counter', action: 'add' };

let components = 0;

/** A component of `template`, whose fields are set by `construct`. OnPush, so that no check comes by chance. */
function component(template, construct, options) {
  const metadata = { selector: 'test-part', template, changeDetection: ChangeDetectionStrategy.OnPush, ...options };
  // Angular tells components apart by their metadata.
  return Component({ ...metadata, host: { 'data-part': String(++components) } })(
    class {
      constructor() {
        construct(this);
      }
    },
  );
}

/** The same tests for each way to detect changes. */
export function angularSuite(changeDetection, { zoned }) {
  async function start(Root) {
    const app = await createApplication({ providers: [changeDetection] });
    afterTest(() => app.destroyed || app.destroy());
    const box = attach();
    const { instance } = app.bootstrap(Root, box);
    await app.whenStable();
    return { app, box, instance };
  }

  /** A counter in a plain field, which tells Angular nothing when it changes. */
  const plainCounter = (run) =>
    start(
      component('{{ count }}', (self) => {
        self.count = 0;
        injectPort(portOf((_, call) => run(self, call)));
      }),
    );

  it('shows a change to a signal store, whose port every panel sees until the app ends', async () => {
    const Store = Injectable({ providedIn: 'root' })(
      class {
        count = signal(0);
        constructor() {
          injectPort(portOf(async () => this.count.set(await 1)));
        }
      },
    );
    const { app, box } = await start(component('{{ store.count() }}', (self) => (self.store = inject(Store))));
    const { panel, call, ids } = agent();
    panel.scope = 'head';
    expect((await call(ADD)).receipt.status).to.equal('done');
    await shows(box, '1');
    app.destroy();
    expect(await ids()).to.eql([]);
  });

  it('shows a change to a plain field: at the start, at the end, after pending work and after undo', async () => {
    const [save, followUp] = [Promise.withResolvers(), Promise.withResolvers()];
    const { box } = await plainCounter(async (self, call) => {
      self.count = 'saving';
      await save.promise;
      self.count = 'saved';
      const loading = followUp.promise.then(() => (self.count = 'loaded'));
      call.pending('Loading', loading);
      call.undo(async () => (self.count = await 'undone'));
    });
    const { panel, call } = agent();
    const told = call(ADD);
    await shows(box, 'saving');
    save.resolve();
    await shows(box, 'saved');
    followUp.resolve();
    await shows(box, 'loaded');
    await told;
    const undone = nextEvent(panel, 'agent-undo');
    (await rendered(panel, (one) => one.localName === 'button' && one.textContent.includes('Undo'))).click();
    await Promise.all([shows(box, 'undone'), undone]);
  });

  it('shows what a failed action left, and reports its error', async () => {
    const { box } = await plainCounter(async (self) => {
      self.count = await 'not saved';
      throw new Error('The server refused.');
    });
    const { receipt } = await agent().call(ADD);
    expect([receipt.status, receipt.message]).to.satisfy(([is, why]) => is === 'failed' && /refused/.test(why));
    await shows(box, 'not saved');
  });

  it('subscribes once to a returned Observable, and reports how it ended', async () => {
    const { box } = await plainCounter((self) =>
      self.count ? throwError(() => new Error('Full.')) : defer(async () => ++self.count),
    );
    const { call } = agent();
    expect((await call(ADD)).receipt).to.include({ status: 'done', result: 1 });
    await shows(box, '1');
    expect((await call(ADD)).receipt.status).to.equal('failed');
  });

  it('runs tools as it runs actions', async () => {
    const { box, instance } = await start(
      component('{{ inZone }}', (self) => {
        const run = () => (self.inZone = zoned && NgZone.isInAngularZone());
        self.tools = injectTools([{ name: 'look', description: 'Look.', run }]);
      }),
    );
    const { panel, call } = agent();
    panel.tools = instance.tools;
    await call({ tool: 'look' });
    await shows(box, String(zoned));
  });

  it('ties a port to the life and the place of a component or a directive', async () => {
    const Part = component('', () => injectPort(portOf(() => {})));
    const Marker = Directive({ selector: '[marker]' })(
      class {
        constructor() {
          injectPort(portOf(() => {}));
        }
      },
    );
    const template = '<p id="in">@if (shown()) {<test-part /><ng-container marker />}</p><test-part />';
    const Root = component(template, (self) => (self.shown = signal(true)), { selector: 'x', imports: [Part, Marker] });
    const { app, instance } = await start(Root);
    const { panel, ids } = agent();
    panel.scope = '#in';
    expect(await ids()).to.have.length(2);
    instance.shown.set(false);
    await app.whenStable();
    expect(await ids()).to.eql([]);
  });

  it('takes a port that is an instance of a class', async () => {
    class CounterPort {
      #count = 7;
      name = 'counter';
      description = 'A counter.';
      actions = { add: { description: 'Add.', run: () => void this.#count++ } };
      inspect() {
        return this.#count;
      }
    }
    await start(component('', () => injectPort(new CounterPort())));
    expect((await agent().call(ADD)).state).to.equal(8);
  });

  it('keeps the approval of an action that is an instance of a class, and reads getters anew', async () => {
    class Wipe {
      #question = 'Wipe it?';
      description = 'Wipe.';
      confirm() {
        return this.#question;
      }
      run() {}
    }
    let actions = {};
    const port = {
      ...portOf(),
      get actions() {
        return actions;
      },
    };
    await start(component('', () => injectPort(port)));
    actions = { wipe: Object.freeze(new Wipe()) };
    const { asked, receipt } = await callPort('counter', 'wipe', {}, { approve: false });
    expect([asked, receipt.code]).to.deep.equal(['Wipe it?', 'declined']);
    expect((await callPort('counter', 'wipe')).receipt.status).to.equal('done');
  });

  it('keeps ports, messages and the draft when equal settings are bound again', async () => {
    const Root = component(
      '<agent-panel [headers]="headers()" [extraBody]="{ seed: headers().seed }" [maxSteps]="5" />',
      (self) => {
        self.headers = signal({ seed: '1' });
        injectPort(portOf(() => {}));
      },
      { schemas: [CUSTOM_ELEMENTS_SCHEMA] },
    );
    const { app, box, instance } = await start(Root);
    const { panel, ids } = agent(box.querySelector('agent-panel'));
    const before = [await ids(), panel.messages, 'Half a thou'];
    const composer = () => rendered(panel, ({ localName }) => localName === 'textarea');
    Object.assign(await composer(), { value: 'Half a thou' }).dispatchEvent(new InputEvent('input', { bubbles: true }));

    instance.headers.set({ seed: '1' });
    await app.whenStable();
    await panel.updateComplete;
    expect(panel.headers).to.equal(instance.headers());
    const [messages, draft] = [panel.messages, (await composer()).value];
    expect([await ids(), messages, draft]).to.eql(before);
  });

  it('says so when it is called outside an injection context', () => {
    expect(() => injectPort(portOf(() => {}))).to.throw('injectPort() can only be used within an injection context');
  });

  it('injectAgentSession draws a chat, follows its storage key, and stops with its component', async () => {
    const { fetch } = scriptedModel(['Hello.', () => new Promise(() => {})]);
    const storageKey = signal(`angular-${Math.random()}`);
    const { app, box, instance } = await start(
      component(
        '@for (message of chat.state().messages; track message.id) {<p>{{ message.parts[0].text }}</p>}',
        (self) => {
          self.chat = injectAgentSession(() => ({ endpoint: '/v1', fetch, storageKey: storageKey() }));
        },
      ),
    );
    await instance.chat.session.send('Hi.');
    await shows(box, 'Hi.Hello.');
    storageKey.update((key) => `${key}-other`);
    await shows(box, '');
    const sent = instance.chat.session.send('Wait');
    await shows(box, 'Wait');
    app.destroy();
    expect((await sent).status).to.equal('stopped');
  });
}
