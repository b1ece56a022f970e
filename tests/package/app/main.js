// An app with a bundler, which uses Lit for itself too.
import 'agent-panel';
import { registerPort } from 'agent-panel/port';
import { html, LitElement } from 'lit';
import { counterPort } from './counter.js';

class AppTitle extends LitElement {
  render() {
    return html`<h1>Counter</h1>`;
  }
}
customElements.define('app-title', AppTitle);

const output = document.querySelector('output');
registerPort(output, counterPort(output));
