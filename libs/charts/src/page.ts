import { element, escapeHtml, textElement } from './markup.ts';
import { chartStyles, pageStyles } from './styles.ts';

// Throughout, `content` is markup from this library. Every other string is text, and is escaped.

export interface Section {
  title: string;
  content: string[];
}

export interface PageOptions {
  title: string;
  subtitle?: string;
  sections: Section[];
}

/** A whole document that loads nothing and runs no script, with links to its sections. */
export function page({ title, subtitle, sections }: PageOptions): string {
  const links = sections.map((section, place) =>
    textElement('a', { href: `#section-${place + 1}` }, section.title),
  );
  const header = element(
    'header',
    {},
    textElement('h1', {}, title),
    subtitle ? note(subtitle) : '',
    sections.length > 2 ? element('nav', {}, ...links) : '',
  );
  const body = sections.map((section, place) =>
    element(
      'section',
      { id: `section-${place + 1}` },
      textElement('h2', {}, section.title),
      ...section.content,
    ),
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title>
<style>${pageStyles}${chartStyles}</style>
</head>
<body>${element('main', {}, header, ...body)}</body>
</html>
`;
}

export function heading(text: string): string {
  return textElement('h3', {}, text);
}

export function paragraph(text: string): string {
  return textElement('p', {}, text);
}

/** Smaller, quieter text. */
export function note(text: string): string {
  return textElement('p', { class: 'note' }, text);
}

export function list(items: string[]): string {
  return element('ul', {}, ...items.map((item) => textElement('li', {}, item)));
}

/** A card around a chart or a table. */
export function figure(title: string, content: string, caption?: string): string {
  return element('figure', {}, textElement('figcaption', {}, title), content, caption ? note(caption) : '');
}

/** Lays its content out in up to `count` columns, and fewer on a narrow screen. */
export function columns(count: 2 | 3 | 4, content: string[]): string {
  return element('div', { class: `columns of-${count}` }, ...content);
}

/** Folded until the reader opens it. */
export function details(summary: string, content: string[], open = false): string {
  return element('details', { open: open ? '' : undefined }, textElement('summary', {}, summary), ...content);
}

/** A row of headline figures. */
export function statistics(items: { label: string; value: string; detail?: string }[]): string {
  const cards = items.map(({ label, value, detail }) =>
    element(
      'div',
      {},
      textElement('dt', {}, label),
      textElement('dd', {}, value),
      detail ? textElement('dd', { class: 'note' }, detail) : '',
    ),
  );
  return element('dl', { class: 'statistics' }, ...cards);
}
