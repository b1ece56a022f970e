// page-agent, which reads the DOM and clicks in it, with one action in each request.
import { fileURLToPath } from 'node:url';
import { openAdminPage } from './admin-page.js';
import { demo } from './demo.js';
import { done, read, reportFailure, TESTER } from './script.js';

const SCRIPT = fileURLToPath(new URL('../node_modules/page-agent/dist/iife/page-agent.demo.js', import.meta.url));

async function open({ browser, send, model }) {
  const complete = async (body) => ({
    json: { choices: [{ index: 0, message: await model(body), finish_reason: 'tool_calls' }] },
  });
  const app = await openAdminPage(browser, { send, complete });
  const { page } = app;
  await page.evaluate(() => document.querySelector('agent-panel').remove());
  await page.route('**/page-agent.js?*', (route) => route.fulfill({ path: SCRIPT }));
  // Without this parameter, the script starts an agent that uses its makers' server.
  await page.addScriptTag({ url: '/page-agent.js?autoInit=false' });
  // Its own panel is in no prompt, and is slow to draw without a GPU.
  await page.addStyleTag({ content: '#page-agent-runtime_agent-panel { display: none !important }' });

  const ask = (message) =>
    page.evaluate(
      async ([text, system]) => {
        const agent = new globalThis.PageAgent({
          model: 'script',
          baseURL: '/v1',
          language: 'en-US',
          instructions: { system },
          // These leave out the controls behind a dialog, and the ids that Element Plus generates.
          viewportExpansion: 0,
          transformPageContent: (content) => content.replace(/ [\w-]+=el-id-[\d-]+/g, ''),
          // The page fits the window and has settled, so no request is spent on scrolling or waiting.
          customTools: { scroll: null, scroll_horizontally: null, wait: null },
          onBeforeStep: globalThis.settled,
          stepDelay: 0,
          enableMask: false,
        });
        return (await agent.execute(text)).data;
      },
      [message, demo.INSTRUCTIONS],
    );
  return { ...app, ask };
}

/** The model is asked for three notes in each step, which later requests repeat. Empty ones cost the least. */
const act = (action, memory = '') => [['AgentOutput', { evaluation_previous_goal: '', memory, next_goal: '', action }]];
const screenOf = (text) => text.slice(text.lastIndexOf('<browser_state>'));
const indexOf = (text, pattern) => Number(read(screenOf(text), pattern));

/** Patterns for an element's index: by its own text, by a text that comes before it, and by its label in the form. */
const named = (label) => `\\[(\\d+)\\]<[^\\n]*>${label} ?/>`;
const after = (label, element) => `\\b${label}\\b[^]*?${element}`;
const field = (label, tag = '') => `<label[^\\n]*>${label} />[^]*?\\[(\\d+)\\]<${tag}`;

const click = (pattern) => (text) => act({ click_element_by_index: { index: indexOf(text, pattern) } });
const type = (label, value) => (text) =>
  act({ input_text: { index: indexOf(text, field(label, 'input')), text: value } });
const say = (step) => (text) => act({ done: { text: step(text) } });

const edit = (username) => click(after(username, named('Edit')));
const choose = (department) => [click(field('Department')), click(named(department))];
const save = click(named('Save'));
const setRole = (username, role) => [edit(username), click(named(role)), save];
const disable = (username) => [edit(username), click(field('Status')), save];

/** The error is shown for three seconds only, so the step that closes the dialog makes a note of it. */
const cancel = (text) =>
  act({ click_element_by_index: { index: indexOf(text, named('Cancel')) } }, reportFailure(text));

const paths = {
  'admin-role-en': [...setRole('user07', 'Editor'), say(done)],
  'admin-other-page-zh': [click(named('4')), ...disable('user32'), say(done)],
  'admin-create-en': [
    click(named('Add user')),
    type('Username', TESTER.username),
    type('Email', TESTER.email),
    ...choose('Support'),
    save,
    say(done),
  ],
  'admin-delete-zh': [click(after('user04', named('Delete'))), click(named('Delete')), say(done)],
  'admin-count-en': [click(named('Status')), click(named('Disabled')), say((text) => read(text, /Total (\d+)/))],
  'admin-draft-zh': [edit('user05'), type('Phone', '555-0199'), say(done)],
  'admin-from-activity-en': [click(named('Users')), edit('user02'), ...choose('Finance'), save, say(done)],
  'admin-two-users-zh': [...setRole('user03', 'Admin'), ...setRole('user08', 'Admin'), say(done)],
  'admin-failing-save-en': [...disable('user06'), cancel, say(reportFailure)],
  'admin-conflict-zh': [edit('user10'), ...choose('Sales'), save, say(done)],
};

export const pageAgent = { name: 'page-agent', open, paths, giveUp: act({ done: { text: 'Stopped.' } }) };
