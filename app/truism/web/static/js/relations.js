// The service's relations, and how each reads in a sentence.

import { html } from "./dom.js";

const known = new Map();
const FIRST = "HasProperty";

export const hasRelations = () => known.size > 0;
export const reading = (name) => known.get(name)?.reading ?? name;
export const isMined = (name) => known.get(name)?.mined;

export function offerRelations(relations) {
  const ordered = relations.toSorted(
    (a, b) => (b.name === FIRST) - (a.name === FIRST) || a.reading.localeCompare(b.reading),
  );
  for (const relation of ordered) known.set(relation.name, relation);
  for (const select of document.querySelectorAll("[data-relations]")) {
    const offered = ordered.filter(({ mined }) => mined || select.dataset.relations === "all");
    select.append(...offered.map(({ name }) => html("option", { value: name, title: name }, reading(name))));
  }
}
