// Keep a form and the state in the address in step. A field's name is its key in the state.

const TYPING_PAUSE = 120; // milliseconds

export function fillForm(form, state) {
  for (const field of form.querySelectorAll("[name]")) {
    const value = state[field.name];
    if (value === undefined) continue;
    if (field.type === "radio" || field.type === "checkbox") field.checked = field.value === value;
    else if (field.value !== value) field.value = value;
  }
}

/** Report the form's values when it is submitted or an option changes; if it is `live`, also as one types. */
export function watchForm(form, { live }, report) {
  let timer;
  const cancel = () => clearTimeout(timer);
  const values = () => Object.fromEntries(new FormData(form));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    cancel();
    report(values(), { draft: false });
  });
  form.addEventListener("input", ({ target }) => {
    cancel();
    const typing = target.type === "text" || target.type === "number";
    if (!typing) report(values(), { draft: false });
    else if (target.type === "text" ? live : target.validity.valid) {
      timer = setTimeout(() => report(values(), { draft: true }), TYPING_PAUSE);
    }
  });
  // Keystrokes that are still waiting must not undo a move to another address.
  addEventListener("popstate", cancel);
  addEventListener("click", ({ target }) => target.closest("a") && cancel());
}
