import htm from 'htm';
import { type ComponentChildren, h } from 'preact';

export type View = ComponentChildren;

const build = htm.bind(h);
const unwrapped = new WeakMap<TemplateStringsArray, TemplateStringsArray>();

/** Builds elements, never markup, so whatever is put in a template stays text. */
export function html(strings: TemplateStringsArray, ...values: unknown[]): View {
  // Prettier wraps templates as HTML, in which a line break is a space. htm would drop it.
  if (!unwrapped.has(strings))
    unwrapped.set(
      strings,
      Object.assign(
        strings.map((text) => text.replace(/\s*\n\s*/g, ' ')),
        { raw: strings.raw },
      ),
    );
  return build(unwrapped.get(strings)!, ...values);
}
