import '../hosts/development.js';
import * as Ant from 'ant-design-vue/dist/antd.esm.min.js';
import { expect } from 'chai';
import * as El from 'element-plus/dist/index.full.min.mjs';
import { createApp, h, KeepAlive, nextTick, reactive, ref, Transition } from 'vue';
import { createMemoryHistory, createRouter, RouterView } from 'vue-router';
import { useFormPort, usePort, useRouterPort, useTablePort } from '../../src/hosts/vue.ts';
import { pagePorts } from '../../src/kits/page-ports.ts';
import { until } from '../../src/kits/polling.ts';
import { callPort } from '../../src/testing/index.ts';
import { afterTest, attach } from '../hosts/stage.js';

async function mount(setup, ...plugins) {
  const app = createApp({ setup });
  for (const plugin of plugins) app.use(plugin);
  app.mount(attach());
  afterTest(() => app.unmount());
  await nextTick();
}

const portNamed = (name) => pagePorts().find((port) => port.name === name);
const json = (value) => JSON.parse(JSON.stringify(value));

const ROLES = [
  [1, 'Admin'],
  [2, 'Editor'],
  [3, 'Owner', true],
];

/** The same form in each library. `bind` gives a control its v-model. */
const LIBRARIES = {
  'Element Plus': {
    model: 'modelValue',
    dialog: (open, content) => h(El.ElDialog, { modelValue: open }, content),
    Form: El.ElForm,
    item: (prop, label, control) => h(El.ElFormItem, { prop, label }, () => control),
    text: (bind) => h(El.ElInput, bind),
    password: (bind) => h(El.ElInput, { ...bind, showPassword: true }),
    number: (bind) => h(El.ElInputNumber, { ...bind, min: 0, max: 150 }),
    select: (bind) =>
      h(El.ElSelect, bind, () => ROLES.map(([value, label, disabled]) => h(El.ElOption, { value, label, disabled }))),
    radios: (bind) =>
      h(El.ElRadioGroup, bind, () => ['s', 'm'].map((value) => h(El.ElRadio, { value }, () => value.toUpperCase()))),
    boxes: (bind) =>
      h(El.ElCheckboxGroup, bind, () => ['a', 'b'].map((value) => h(El.ElCheckbox, { value }, () => value))),
    toggle: (bind) => h(El.ElSwitch, bind),
  },
  'Ant Design Vue': {
    model: 'value',
    dialog: (open, content) => h(Ant.Modal, { open }, content),
    Form: Ant.Form,
    item: (name, label, control) => h(Ant.FormItem, { name: name.split('.'), label }, () => control),
    text: (bind) => h(Ant.Input, bind),
    password: (bind) => h(Ant.InputPassword, bind),
    number: (bind) => h(Ant.InputNumber, { ...bind, min: 0, max: 150 }),
    select: (bind) =>
      h(Ant.Select, bind, () =>
        ROLES.map(([value, label, disabled]) => h(Ant.SelectOption, { value, disabled }, () => label)),
      ),
    radios: (bind) =>
      h(Ant.RadioGroup, bind, () => ['s', 'm'].map((value) => h(Ant.Radio, { value }, () => value.toUpperCase()))),
    boxes: (bind) => h(Ant.CheckboxGroup, { ...bind, options: ['a', 'b'] }),
    toggle: (bind) => h(Ant.Switch, { checked: bind.value }),
  },
};

for (const [title, ui] of Object.entries(LIBRARIES)) {
  describe(`useFormPort with ${title}`, () => {
    async function userDialog(options) {
      const user = reactive({
        id: 7,
        name: 'Ann',
        pin: '',
        age: 30,
        role: 2,
        size: 's',
        tags: [],
        active: true,
        home: { city: 'Oslo' },
        code: 'U7',
        isRoot: false,
      });
      const [open, form, changes] = [ref(false), ref(), []];
      const rules = { name: [{ required: true, message: 'Enter a name' }], pin: [{ min: 4, message: 'Too short' }] };
      const bind = (name, from = user) => ({
        [ui.model]: from[name],
        [`onUpdate:${ui.model}`]: (value) => (from[name] = value),
      });
      const items = () => [
        ui.item('name', 'Name', ui.text(bind('name'))),
        ui.item('pin', 'PIN', ui.password(bind('pin'))),
        ui.item('age', 'Age', ui.number(bind('age'))),
        ui.item('role', 'Role', ui.select({ ...bind('role'), onChange: (value) => changes.push(value) })),
        ui.item('size', 'Size', ui.radios(bind('size'))),
        ui.item('tags', 'Tags', ui.boxes(bind('tags'))),
        ui.item('active', 'Active', ui.toggle(bind('active'))),
        ui.item('home.city', 'City', ui.text(bind('city', user.home))),
        ui.item('code', 'Code', ui.text({ ...bind('code'), disabled: true })),
      ];
      await mount(() => {
        useFormPort({ name: 'user', form, open, ...options });
        return () =>
          h(
            'main',
            ui.dialog(open.value, () => h(ui.Form, { ref: form, model: user, rules }, items)),
          );
      });
      const port = portNamed('user');
      expect((await callPort('user', 'fill', {})).receipt.code).to.equal('unavailable');
      open.value = true;
      await until(() => form.value?.$el.offsetParent);
      await new Promise(requestAnimationFrame);
      return { user, open, port, changes };
    }

    it('takes the fields, labels, choices and secrets from the template', async () => {
      const { port } = await userDialog();
      expect(json(port.actions.fill.input.properties)).to.eql({
        name: { type: 'string', description: 'Name; required' },
        pin: { type: 'string', description: 'PIN' },
        age: { type: ['number', 'null'], minimum: 0, maximum: 150, description: 'Age' },
        role: { enum: [1, 2], description: 'Role; 1=Admin; 2=Editor' },
        size: { enum: ['s', 'm'], description: 'Size; s=S; m=M' },
        tags: { type: 'array', items: { enum: ['a', 'b'] }, description: 'Tags' },
        active: { type: 'boolean', description: 'Active' },
        'home.city': { type: 'string', description: 'City' },
      });
      expect([port.labels.role, port.secrets]).to.eql(['Role', ['pin']]);
      expect(port.inspect().draft).to.include({ code: 'U7' }).and.not.have.property('isRoot');
    });

    it("fills the model, calls the host's change listener, and undoes only the fill", async () => {
      const { user, changes, port } = await userDialog();
      user.name = 'Typed';
      const filled = await callPort('user', 'fill', { role: 1, tags: ['b'], 'home.city': 'Bergen' });
      expect(json([user.role, user.tags, user.home, changes])).to.eql([1, ['b'], { city: 'Bergen' }, [1]]);
      expect(port.inspect().initial).to.include({ name: 'Ann', role: 2 });
      await filled.undo();
      expect(json([user.name, user.role, user.tags, user.home.city])).to.eql(['Typed', 2, [], 'Oslo']);
    });

    it("gives each field's message to the model and the user, and saves only a valid form", async () => {
      const saved = [];
      const { port } = await userDialog({ submit: async (values) => (saved.push(values), { id: 7 }) });
      await callPort('user', 'fill', { name: '', pin: 'xyz' });
      expect(port.inspect().errors).to.eql({ name: 'Enter a name', pin: 'Too short' });
      await until(() => document.body.textContent.includes('Too short'));
      const refused = await callPort('user', 'submit');
      expect([refused.receipt.status === 'done', saved]).to.eql([false, []]);
      await callPort('user', 'fill', { name: 'Bo', pin: '1234' });
      expect((await callPort('user', 'submit')).receipt.status).to.equal('done');
      expect(json(saved[0])).to.deep.include({ id: 7, name: 'Bo', home: { city: 'Oslo' } });
    });
  });
}

describe("Element Plus's date picker", () => {
  it('gets a Date in local time where the model holds one', async () => {
    const [model, form] = [reactive({ due: null }), ref()];
    await mount(() => {
      useFormPort({ name: 'task', form });
      const picker = () => h(El.ElDatePicker, { modelValue: model.due });
      return () => h(El.ElForm, { ref: form, model }, () => h(El.ElFormItem, { prop: 'due' }, picker));
    });
    await callPort('task', 'fill', { due: '2030-01-31' });
    expect(model.due).to.eql(new Date(2030, 0, 31));
  });
});

describe('useTablePort', () => {
  const rows = ref([{ id: 1, name: 'Ann', salary: 1 }]);

  it("shows the model an <el-table>'s columns, and sorts, filters and selects through the page's own state", async () => {
    const [filters, sorts] = [reactive({ name: '', city: '', pageSize: 10 }), []];
    await mount(() => {
      useTablePort({ name: 'users', rows, filters });
      const column = () =>
        [{ type: 'selection' }, { prop: 'name', label: 'Name', sortable: 'custom' }].map((props) =>
          h(El.ElTableColumn, props),
        );
      return () =>
        h(El.ElTable, { data: rows.value, onSortChange: ({ prop, order }) => sorts.push([prop, order]) }, column);
    });
    await callPort('users', 'sort', { by: 'name', order: 'desc' });
    filters.city = 'Oslo';
    await callPort('users', 'search', { name: 'A' });
    await callPort('users', 'select', { ids: [1] });
    expect(sorts).to.eql([['name', 'descending']]);
    expect(json(portNamed('users').inspect())).to.eql({
      total: 1,
      filters: { name: 'A', pageSize: 10 },
      selected: [1],
      sort: { by: 'name', order: 'desc' },
      rows: [{ id: 1, name: 'Ann' }],
    });
  });

  it("shows the model an <a-table>'s columns", async () => {
    await mount(() => {
      useTablePort({ name: 'users', rows });
      return () =>
        h(Ant.Table, { dataSource: rows.value, rowKey: 'id', columns: [{ dataIndex: 'name', title: 'Name' }] });
    });
    const port = portNamed('users');
    expect([port.labels, port.inspect().rows, port.actions]).to.eql([{ name: 'Name' }, [{ id: 1, name: 'Ann' }], {}]);
  });
});

describe('useRouterPort', () => {
  const page = (name) => ({
    setup: () => (usePort({ name, description: '', inspect: () => ({}), actions: {} }), () => h('p', name)),
  });

  async function app(extra = () => {}) {
    const router = createRouter({
      history: createMemoryHistory(),
      routes: [
        { path: '/', component: page('home'), meta: { title: 'Home' } },
        { path: '/old', redirect: '/users' },
        { path: '/users', component: async () => page('users'), meta: { title: 'Users', description: 'Accounts' } },
        { path: '/users/:id', component: page('user') },
        { path: '/audit', component: page('audit'), beforeEnter: () => '/hidden/denied' },
        { path: '/root', component: page('root'), meta: { role: 'root' } },
        { path: '/hidden', meta: { hidden: true }, children: [{ path: 'denied', component: page('denied') }] },
        { path: '/link', children: [{ path: 'https://example.com', component: page('link') }] },
      ],
    });
    await router.push('/');
    // The old page takes longer to leave than the kit waits for a port.
    const slowly = { mode: 'out-in', css: false, onLeave: (_, done) => void setTimeout(done, 600) };
    await mount(() => {
      useRouterPort({ allow: ({ meta }) => !meta.role });
      extra();
      return () =>
        h(
          'main',
          h(RouterView, ({ Component }) => h(Transition, slowly, () => h(KeepAlive, Component))),
        );
    }, router);
    return router;
  }

  it("offers what this user may open, and is done when the page's port is there", async () => {
    await app();
    expect(portNamed('router').actions.open.description.match(/\/\w*/g)).to.have.members(['/', '/users', '/audit']);
    for (const [path, name] of [
      ['/users', 'users'],
      ['/', 'home'],
    ]) {
      expect((await callPort('router', 'open', { path })).receipt.status).to.equal('done');
      expect(pagePorts().map((port) => port.name)).to.have.members(['router', name]);
    }
  });

  it("reports a guard's redirect", async () => {
    await app();
    const { receipt, reason } = await callPort('router', 'open', { path: '/audit' });
    expect([receipt.status, reason]).to.eql(['failed', 'The app redirected from /audit to /hidden/denied.']);
  });

  it('asks before it leaves a form with unsaved changes', async () => {
    const values = reactive({ note: '' });
    const router = await app(() => useFormPort({ name: 'note', values }));
    await nextTick();
    values.note = 'Typed';
    const { asked } = await callPort('router', 'open', { path: '/users' }, { approve: false });
    expect([asked, router.currentRoute.value.path]).to.eql([
      'A form has unsaved changes, which may be lost. Go on?',
      '/',
    ]);
  });
});
