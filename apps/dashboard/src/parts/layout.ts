import { html, type View } from '../html.ts';

export const card = (title: string, ...content: View[]): View =>
  html`<section class="card" aria-label=${title}>
    <h2>${title}</h2>
    ${content}
  </section>`;

export const note = (...content: View[]): View => html`<p class="note">${content}</p>`;

/** A column whose name begins with # holds numbers. The region takes focus so that the keyboard can scroll it. */
export function table(label: string, columns: string[], rows: View[][]): View {
  const classOf = (column: number): string | undefined =>
    columns[column].startsWith('#') ? 'number' : undefined;
  return html`<div class="table" role="region" aria-label=${label} tabindex="0">
    <table>
      <thead>
        <tr>
          ${columns.map((name, column) => html`<th scope="col" class=${classOf(column)}>${name.replace('#', '')}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${row.map((cell, column) => html`<td class=${classOf(column)}>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export function choice<Option extends string>(
  label: string,
  options: readonly Option[],
  chosen: Option,
  choose: (option: Option) => void,
): View {
  return html`<div class="choice" role="group" aria-label=${label}>
    ${options.map((option) => html`<button aria-pressed=${option === chosen} onClick=${() => choose(option)}>${option}</button>`)}
  </div>`;
}

export const facts = (pairs: [name: string, value: View][]): View =>
  html`<dl class="facts">
    ${pairs.map(
      ([name, value]) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;

/** Bars from a common zero, which is in the middle if any value is negative. */
export function bars(entries: [name: string, value: number][], format: (value: number) => string): View {
  const isSigned = entries.some(([, value]) => value < 0);
  const scale = (isSigned ? 50 : 100) / Math.max(...entries.map(([, value]) => Math.abs(value)));
  return html`<ul class="bars">
    ${entries.map(([name, value]) => {
      const style = {
        width: `${Math.abs(value) * scale}%`,
        marginLeft: `${isSigned ? 50 + Math.min(0, value) * scale : 0}%`,
      };
      return html`<li>
        <code>${name}</code><span><i class=${value < 0 ? 'negative' : ''} style=${style} /></span
        ><span>${format(value)}</span>
      </li>`;
    })}
  </ul>`;
}
