import { adoptStyles } from '../../../ui/adopt-styles.js';

/** Takes room from the page. It uses a style sheet, because a framework may replace the root element's `style`. */
export class PageRoom {
  readonly #sheet = new CSSStyleSheet();
  #declarations = '';

  /** Gives the root element these declarations in place of the last ones. */
  take(declarations: string): void {
    adoptStyles(document, this.#sheet);
    if (declarations !== this.#declarations) this.#sheet.replaceSync(`@media screen { :root { ${declarations} } }`);
    this.#declarations = declarations;
  }

  release(): void {
    if (!document.adoptedStyleSheets.includes(this.#sheet)) return;
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== this.#sheet);
  }
}
