// Suggest nouns under an input, as an ARIA combobox.

import { get, send } from "./api.js";
import { fill, html } from "./dom.js";

export function suggestNouns(input) {
  const id = `${input.form.id}-suggestions`;
  const list = html("ul", { id, class: "suggestions", role: "listbox", "aria-label": "Suggestions" });
  let pending = new AbortController();
  let nouns = [];
  let active = -1;

  function show(offered, place = -1) {
    [nouns, active] = [offered, place];
    fill(list, nouns.map(option));
    list.hidden = !nouns.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  function option(noun, place) {
    const onclick = () => {
      input.value = noun;
      input.form.requestSubmit();
    };
    return html(
      "li",
      { id: `${id}-${place}`, role: "option", "aria-selected": `${place === active}`, onclick },
      noun,
    );
  }

  function close() {
    pending.abort();
    show([]);
  }

  input.addEventListener("input", async () => {
    if (!input.value.trim()) return close();
    pending.abort();
    show(nouns);
    const { signal } = (pending = new AbortController());
    try {
      show((await send(get("suggest", { prefix: input.value }), signal)).results);
    } catch {
      if (!signal.aborted) close(); // the question itself will report what is wrong
    }
  });

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden || event.isComposing) return;
    if (event.key === "Enter" && active >= 0) input.value = nouns[active];
    if (!step && event.key !== "Escape") return;
    event.preventDefault();
    if (step) show(nouns, (Math.max(active, step < 0 ? 0 : -1) + step + nouns.length) % nouns.length);
    else close();
  });

  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the input
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  addEventListener("popstate", close);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", id);
  input.after(list);
  close();
}
