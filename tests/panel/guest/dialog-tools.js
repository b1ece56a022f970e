/** Gives the panel a tool that opens the page's dialog, and one that needs approval. */
export function offerDialog(open) {
  window.saves = 0;
  window.openDialog = open;
  document.querySelector('agent-panel').tools = [
    { name: 'edit', description: 'Opens the editor.', run: async () => void (await open()) },
    { name: 'save', description: 'Saves.', confirm: true, run: () => void window.saves++ },
  ];
}
