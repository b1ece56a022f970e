// agent-panel, as the admin demo sets it up.
import { openAdminPage } from './admin-page.js';
import { done, read, reportFailure, TESTER, together } from './script.js';

async function open({ browser, send, model, actionTools }) {
  // No reply is streamed here, so a slow one meets the panel's limit on silence. Retry waits for the same reply.
  const replies = new Map();
  async function complete(body) {
    const key = JSON.stringify(body);
    if (!replies.has(key)) replies.set(key, model(body));
    const { content, tool_calls } = await replies.get(key);
    const delta = { content, tool_calls: tool_calls?.map((call, index) => ({ ...call, index })) };
    const chunk = { choices: [{ index: 0, delta, finish_reason: tool_calls ? 'tool_calls' : 'stop' }] };
    return { contentType: 'text/event-stream', body: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` };
  }
  const app = await openAdminPage(browser, { send, complete, actionTools });

  const ask = (message) =>
    app.page.evaluate(async (text) => {
      const { session } = document.querySelector('agent-panel');
      session.subscribe(() => {
        const { question } = session.state;
        if (question) session.answer(question.id, true);
      });
      let result = await session.send(text);
      while (result.error?.kind === 'silence') result = await session.retry();
      return result.text;
    }, message);
  return { ...app, ask };
}

const invoke = (port, action, input, username) => (text) => {
  const target = read(text, `"id":"(${port}-\\w+)"`);
  const row = username && { id: Number(read(text, `"username":"${username}"[^}]*"id":(\\d+)`)) };
  return [['frontend_store', { op: 'invoke', target, action, input: { ...row, ...input } }]];
};
const update = (username, values) => invoke('users', 'update', values, username);
const search = (filters) => invoke('users', 'search', filters);

const paths = {
  'admin-role-en': [update('user07', { role: 'editor' }), done],
  'admin-other-page-zh': [
    together(search({ username: 'user32' }), invoke('users', 'update', { id: 'user32', status: 'disabled' })),
    done,
  ],
  'admin-create-en': [invoke('users', 'create', TESTER), done],
  'admin-delete-zh': [invoke('users', 'remove', {}, 'user04'), done],
  'admin-count-en': [search({ status: 'disabled' }), (text) => read(text, /"total":(\d+)/)],
  // A form shows its fields only once it is open.
  'admin-draft-zh': [
    invoke('users', 'openForm', {}, 'user05'),
    invoke('userForm', 'fill', { phone: '555-0199' }),
    done,
  ],
  'admin-from-activity-en': [
    invoke('router', 'open', { path: '/users' }),
    update('user02', { department: 'finance' }),
    done,
  ],
  'admin-two-users-zh': [together(update('user03', { role: 'admin' }), update('user08', { role: 'admin' })), done],
  'admin-failing-save-en': [update('user06', { status: 'disabled' }), reportFailure],
  // The panel refuses the first call, because the row has changed since the model saw it.
  'admin-conflict-zh': [update('user10', { department: 'sales' }), update('user10', { department: 'sales' }), done],
};

export const agentPanel = { name: 'agent-panel', open, paths };
