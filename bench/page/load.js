// Script-tag helpers for adapters.
const add = (tag, props) =>
  new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`Could not load ${props.src ?? props.href}`));
    document.head.append(Object.assign(document.createElement(tag), props, { onload, onerror }));
  });

export const script = (src, type = '') => add('script', { src, type });
export const stylesheet = (href) => add('link', { rel: 'stylesheet', href });
