// A small host for the tests of traces, replay and the inspector. It runs in Node and in a browser.

const line = {
  type: 'object',
  properties: {
    product: { type: 'string', description: 'Its name.' },
    quantity: { type: 'integer', minimum: 1, description: 'How many.' },
  },
  required: ['product', 'quantity'],
};

/** A cart and its port. Tests break the store by replacing its methods. */
export function cartHost() {
  const store = {
    customer: 'Mei',
    lines: [],
    revision: 0,
    set(lines) {
      store.lines = lines;
      store.revision++;
    },
    add: (product, quantity) => store.set([...store.lines, { product, quantity }]),
    async checkOut() {
      throw new Error('The payment service answered 503.');
    },
  };
  const port = {
    name: 'cart',
    description: "The customer's shopping cart.",
    title: () => `${store.customer}'s cart`,
    key: () => store.customer,
    revision: () => store.revision,
    inspect: () => ({ customer: store.customer, lines: store.lines }),
    actions: {
      add: {
        description: 'Add a product.',
        input: line,
        run({ product, quantity }, call) {
          const { lines } = store;
          call.undo(() => store.set(lines));
          return store.add(product, quantity);
        },
      },
      clear: { description: 'Empty the cart.', confirm: () => 'Empty the cart?', run: () => store.set([]) },
      checkOut: {
        description: 'Pay for the cart.',
        available: () => store.lines.length > 0 || 'The cart is empty.',
        confirm: true,
        run: () => store.checkOut(),
      },
    },
  };
  const priceTool = {
    name: 'price',
    description: 'The price of a product.',
    input: { type: 'object', properties: { product: line.properties.product }, required: ['product'] },
    readOnly: true,
    run: ({ product }) => ({ product, yuan: 18.5 }),
  };
  return { store, port, tools: [priceTool] };
}

/** Scripted calls. */
export const cartCall = (action, input) => ({ target: 'cart', action, input });
export const addLine = (product, quantity = 1) => cartCall('add', { product, quantity });
