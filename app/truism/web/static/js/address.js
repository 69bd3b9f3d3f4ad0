// The query string holds all of the page's state, so every view can be shared and gone back to.

let changed;
let drafting = false;

export const here = () => Object.fromEntries(new URLSearchParams(location.search));

export function link(view, state) {
  return `?${new URLSearchParams(Object.entries({ view, ...state }).filter(([, value]) => value !== ""))}`;
}

/** A run of drafts, such as keystrokes, takes one entry of the history. */
export function go(href, { draft = false } = {}) {
  if (href !== location.search) {
    history[draft && drafting ? "replaceState" : "pushState"](null, "", href);
    drafting = true;
  }
  drafting &&= draft;
  changed();
}

export function watch(listener) {
  changed = listener;
  addEventListener("popstate", () => {
    drafting = false;
    changed();
  });
  addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href");
    if (!href?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(href);
  });
  changed();
}
