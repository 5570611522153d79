import { escape } from 'html-escaper';

/** Makes any text safe between tags and inside a quoted attribute. */
export const escapeHtml: (text: string) => string = escape;

export type Attributes = Record<string, string | number | undefined>;

/** Attribute values are escaped. `children` are markup, so text goes through `escapeHtml` first. */
export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const pairs = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return '';
    return ` ${key}="${typeof value === 'number' ? Math.round(value * 100) / 100 : escapeHtml(value)}"`;
  });
  return `<${name}${pairs.join('')}>${children.join('')}</${name}>`;
}

export function textElement(name: string, attributes: Attributes, text: string): string {
  return element(name, attributes, escapeHtml(text));
}
