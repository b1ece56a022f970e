// What inline tokens look like. Every address that a reply can put in the page passes through here.
import type { MarkedToken, Token, Tokens } from 'marked';
import { decodeEntities } from './entities.js';
import type { MarkdownOptions } from './options.js';
import { joinTexts, tag, type Content } from './patch.js';

function parseUrl(address: string, base?: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

export const plainText = (contents: Content[]): string =>
  contents
    .map((each) => (typeof each === 'string' ? each : (each.attributes.alt ?? plainText(each.children))))
    .join('');

const titleOf = ({ title }: Tokens.Link | Tokens.Image): string | undefined =>
  title ? decodeEntities(title) : undefined;

/** A link, or only its label where the address is not http, https or mailto. */
function link(address: string, label: Content[], title?: string): Content[] {
  const url = parseUrl(address);
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return label;
  const attributes = { href: url.href, title, target: '_blank', rel: 'noopener noreferrer' };
  return [tag('a', label.length ? label : [address], attributes)];
}

function image(token: Tokens.Image, options: MarkdownOptions, inLink: boolean): Content[] {
  const address = decodeEntities(token.href);
  const url = parseUrl(address, document.baseURI);
  const alt = plainText(inlineContent(token.tokens, options, true));
  const title = titleOf(token);
  const name = options.strings.image;
  if (url && /^https?:$/.test(url.protocol) && options.imageOrigins.some((to) => parseUrl(to)?.origin === url.origin)) {
    return [tag('img', [], { alt: alt || name, title, referrerpolicy: 'no-referrer', src: url.href })];
  }
  const label = [tag('span', [alt ? `${name}: ${alt}` : name], { class: 'md-image' })];
  return inLink ? label : link(address, label, title);
}

function convert(token: MarkedToken, options: MarkdownOptions, inLink: boolean): Content[] {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return [tag(token.type, inlineContent(token.tokens, options, inLink))];
    case 'codespan':
      return [tag('code', [token.text])];
    case 'br':
      return [tag('br')];
    case 'link': {
      const label = token.autolink ? [token.text] : inlineContent(token.tokens, options, true);
      return inLink ? label : link(token.autolink ? token.href : decodeEntities(token.href), label, titleOf(token));
    }
    case 'image':
      return image(token, options, inLink);
    case 'escape':
      return [token.text];
    case 'text':
      return [decodeEntities(token.raw)];
    default:
      return [token.raw];
  }
}

export function inlineContent(tokens: Token[], options: MarkdownOptions, inLink = false): Content[] {
  return joinTexts((tokens as MarkedToken[]).flatMap((token) => convert(token, options, inLink)));
}
