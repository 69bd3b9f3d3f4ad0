// A part of the page that shows the reply to one request at a time: always the newest.

import { curl, send } from "./api.js";
import { fill, html } from "./dom.js";
import { empty } from "./parts.js";

export class Panel {
  #body = html("div", { class: "body" });
  #command = html("div", { class: "command" });
  #status = html("p", { class: "unseen", role: "status" });
  #pending = new AbortController();
  #asked;

  constructor(element) {
    const slow = html(
      "p",
      { class: "slow" },
      "Still working. A service that has just started loads its model first.",
    );
    this.element = fill(
      element,
      html("div", { class: "card" }, slow, this.#body, this.#command),
      this.#status,
    );
  }

  /** The old answer stays, dimmed, until the new one comes. Asking again for what is shown does nothing. */
  async ask(request, render) {
    const command = curl(request);
    if (command === this.#asked) return;
    const signal = this.#begin(command);
    let content;
    try {
      content = render(await send(request, signal));
    } catch (error) {
      if (signal.aborted) return;
      this.#asked = undefined;
      content = failure(error, () => this.ask(request, render));
    }
    this.#show(content, commandLine(command));
  }

  say(content) {
    this.#begin();
    this.#show(content);
  }

  close() {
    this.say();
    this.element.hidden = true;
  }

  #begin(command) {
    this.#pending.abort();
    this.#pending = new AbortController();
    this.#asked = command;
    this.element.hidden = false;
    this.element.ariaBusy = "true";
    return this.#pending.signal;
  }

  #show(content, command) {
    fill(this.#body, content);
    fill(this.#command, command);
    this.element.ariaBusy = "false";
    this.#status.textContent = this.#body.querySelector(".summary")?.innerText ?? "";
  }
}

function failure({ field, message, transient }, retry) {
  return html(
    "div",
    { role: "alert" },
    empty(
      transient ? "No answer came" : "That cannot be answered",
      [field && [html("code", {}, field), ": "], message],
      transient && html("button", { class: "button", onclick: retry }, "Try again"),
    ),
  );
}

function commandLine(command) {
  async function copy({ target }) {
    await navigator.clipboard.writeText(command);
    target.textContent = "Copied";
  }
  // Browsers offer the clipboard only on HTTPS and localhost.
  const button = navigator.clipboard && html("button", { class: "button", onclick: copy }, "Copy");
  return [html("code", { tabindex: 0 }, command), button];
}
