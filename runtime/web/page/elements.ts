/** Finding and making elements. Text only ever goes in as text. */
import type { Info } from "../src/index.js";

export function byId<Kind extends Element = HTMLElement>(id: string): Kind {
  return document.querySelector<Kind>(`#${id}`)!;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.dir = "auto";
  element.append(...children);
  return element;
}

/** Leaves an element alone if it has the text already, or a screen reader would say it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : (JSON.stringify(value) ?? "");
}

export function titleOf(name: string, info: Info): string {
  return textOf(info.title) || name;
}

/** The description and the link. Only an http or https address becomes a link. */
export function detailsOf(info: Info): HTMLElement[] {
  const [description, link] = [info.description, info.link].map(textOf);
  const details = [];
  if (description)
    details.push(Object.assign(make("p", description), { className: "description" }));
  if (/^https?:\/\//i.test(link)) {
    details.push(
      Object.assign(make("a", link), { href: link, target: "_blank", rel: "noopener noreferrer" }),
    );
  } else if (link) details.push(make("p", link));
  return details;
}
