export function counterPort(output) {
  let count = 0;
  return {
    name: 'counter',
    description: 'A counter.',
    inspect: () => ({ count }),
    actions: {
      add: {
        description: 'Add to the count.',
        input: { type: 'object', properties: { amount: { type: 'integer' } }, required: ['amount'] },
        run({ amount }) {
          output.textContent = count += amount;
        },
      },
    },
  };
}
