// The form needs no script: `data-agent-port` makes it a port. This offers the list.
import { registerPort } from '/dist/agent-panel.js';

const panel = document.querySelector('agent-panel');
panel.suggestions = [panel.dataset.suggestion];

const table = document.querySelector('table');
if (table) {
  const rows = [...table.tBodies[0].rows];
  const ids = rows.map((row) => Number(row.dataset.id));
  registerPort(table, {
    name: 'contacts',
    title: document.querySelector('h1').textContent,
    description: 'The list of contacts. Open one to edit it.',
    inspect: () =>
      rows.map(({ cells }, index) => ({ id: ids[index], name: cells[0].textContent, phone: cells[1].textContent })),
    actions: {
      open: {
        title: table.dataset.open,
        description: "Open a contact's form, on a new page.",
        effect: 'view',
        input: { type: 'object', properties: { id: { type: 'integer', enum: ids } }, required: ['id'] },
        run: ({ id }, call) => call.handOver(() => rows[ids.indexOf(id)].querySelector('a').click()),
      },
    },
  });
}
