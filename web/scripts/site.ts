// What the build knows about the course, and the few helpers that every script uses.
export type Lesson = { id: string; title: string; parts: string[] };

declare const BUILT: {
  live: string; // the folder of everything that loads on demand
  lessons: Lesson[];
  file: { format: string; version: number; largest: number };
};
export const built = BUILT;

export const url = (path: string) =>
  new URL(document.documentElement.dataset.content_root + path, location.href).href;
export const live = (name: string) => url(built.live + name);
export const isServed = location.protocol !== "file:";

export const all = <E extends HTMLElement>(selector: string, within: ParentNode = document) => [
  ...within.querySelectorAll<E>(selector),
];

export function one<E extends HTMLElement>(selector: string, within: ParentNode = document): E {
  const found = within.querySelector<E>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Strings among the children stay text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
