import { MarkdownView, markdownStyles } from '../../src/panel/markdown/markdown-view.ts';

export const strings = { copy: 'Copy', copied: 'Copied', code: 'Code', table: 'Table', image: 'Image' };

/** A view whose container is not in the page. */
export function createView(imageOrigins = [], fences = undefined) {
  const container = document.createElement('div');
  container.className = 'markdown';
  const panel = document.createElement('div');
  return { container, panel, view: new MarkdownView(container, { panel, imageOrigins, fences, strings }) };
}

export function renderWhole(text, imageOrigins) {
  const { container, view } = createView(imageOrigins);
  view.update(text, true);
  return container;
}

/** Shows `container`, styled and 320 px wide, until the returned function is called. */
export function show(container) {
  const main = document.body.appendChild(document.createElement('main'));
  main.style.cssText = `width: 320px; font: 14px/1.55 sans-serif; --_text: #111; --_muted: #555; --_border: #ddd;
    --_surface: #f6f6f6; --_accent: #1d4ed8; --_radius: 12px; --_mono: monospace`;
  main.append(container);
  document.adoptedStyleSheets = [markdownStyles.styleSheet];
  return () => main.remove();
}
