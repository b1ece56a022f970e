// What inline tokens look like.
import type { MarkedToken, Token, Tokens } from 'marked';
import { decodeEntities } from './entities.js';
import { formula } from './fences.js';
import { markGroups } from './groups.js';
import { imageSource, link } from './links.js';
import type { MarkdownOptions } from './options.js';
import { joinTexts, tag, type Content } from './patch.js';
import { MATH_EDGE, restore } from './prose.js';

const decode = (text: string): string => restore(decodeEntities(text));

export const plainText = (contents: Content[]): string =>
  contents
    .map((each) => (typeof each === 'string' ? each : (each.attributes.alt ?? plainText(each.children))))
    .join('');

const titleOf = ({ title }: Tokens.Link | Tokens.Image): string | undefined => (title ? decode(title) : undefined);

function image(token: Tokens.Image, options: MarkdownOptions, inLink: boolean): Content[] {
  const address = decode(token.href);
  const src = imageSource(address, options.imageOrigins);
  const alt = plainText(inlineContent(token.tokens, options, true));
  const title = titleOf(token);
  const name = options.strings.image;
  if (src) return [tag('img', [], { alt: alt || name, title, referrerpolicy: 'no-referrer', src })];
  const label = [tag('span', markGroups(alt ? `${name}: ${alt}` : name), { class: 'md-image' })];
  return inLink ? label : link(address, label, title);
}

function convert(token: MarkedToken, options: MarkdownOptions, inLink: boolean): Content[] {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return [tag(token.type, inlineContent(token.tokens, options, inLink))];
    case 'codespan':
      return [tag('code', markGroups(restore(token.text)))];
    case 'br':
      return [tag('br')];
    case 'link': {
      const label = token.autolink ? markGroups(restore(token.text)) : inlineContent(token.tokens, options, true);
      return inLink ? label : link(token.autolink ? restore(token.href) : decode(token.href), label, titleOf(token));
    }
    case 'image':
      return image(token, options, inLink);
    case 'escape':
      return [token.text];
    case 'text':
      return token.raw
        .split(MATH_EDGE)
        .map((part, index) => (index % 2 ? formula(restore(part), options.fences) : decode(part)));
    default:
      return [/^<\/?br\s*\/?>$/i.test(token.raw) ? tag('br') : restore(token.raw)];
  }
}

export function inlineContent(tokens: Token[], options: MarkdownOptions, inLink = false): Content[] {
  const contents = joinTexts((tokens as MarkedToken[]).flatMap((token) => convert(token, options, inLink)));
  return contents.flatMap((content) => (typeof content === 'string' ? markGroups(content) : content));
}
