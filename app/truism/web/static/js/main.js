// Start the page, and show the view that the address names.

import { go, here, link, watch } from "./address.js";
import { get } from "./api.js";
import { fill, html } from "./dom.js";
import { fillForm, watchForm } from "./forms.js";
import { Panel } from "./panel.js";
import { hasRelations, offerRelations } from "./relations.js";
import { suggestNouns } from "./suggest.js";
import * as check from "./views/check.js";
import * as explore from "./views/explore.js";
import * as find from "./views/find.js";
import * as generate from "./views/generate.js";

// A view has `defaults` for its state, `examples` by label, a `title(state)` and `show(state, panels)`.
const VIEWS = new Map(Object.entries({ explore, check, generate, find }));
const panels = {
  answer: new Panel(document.getElementById("answer")),
  evidence: new Panel(document.getElementById("evidence")),
};
let current;
let resume;

function route() {
  const { view: asked, ...given } = here();
  const name = VIEWS.has(asked) ? asked : "explore";
  const view = VIEWS.get(name);
  const [example] = Object.values(view.examples);
  const state = { ...view.defaults, ...(Object.keys(given).length ? given : example) };
  if (name !== current) enter(name, view);
  fillForm(document.forms[name], state);
  if (hasRelations()) return answer(view, state);
  // One can type while the service starts, so afterwards only the relation is filled in.
  panels.answer.ask(get("relations"), ({ results }) => {
    offerRelations(results);
    queueMicrotask(() => resume()); // once the panel has finished with this reply
  });
  resume = () => {
    fillForm(document.forms[name], { relation: state.relation });
    answer(view, state);
  };
}

function answer(view, state) {
  document.title = [view.title(state).trim(), "Truism"].filter(Boolean).join(" · ");
  view.show(state, panels);
}

function enter(name, view) {
  current = name;
  for (const panel of Object.values(panels)) panel.close();
  for (const form of document.forms) form.hidden = form.id !== name;
  for (const tab of document.querySelectorAll("[data-view]"))
    tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  const chips = Object.entries(view.examples).map(([label, state]) =>
    html("a", { href: link(name, state) }, label),
  );
  fill(document.getElementById("examples"), html("span", {}, "Try"), chips);
}

function focusOnSlash(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, select")) return;
  event.preventDefault();
  const input = document.forms[current].querySelector("input");
  input.focus();
  input.select();
}

for (const [name, view] of VIEWS) {
  watchForm(document.forms[name], view, (values, options) => go(link(name, values), options));
}
document.querySelectorAll("[data-suggest]").forEach(suggestNouns);
addEventListener("keydown", focusOnSlash);
watch(route);
