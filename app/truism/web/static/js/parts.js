// Small pieces that several views show.

import { html } from "./dom.js";

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const quoted = (text) => html("q", {}, text);

/** Rounding never claims certainty. */
export function percent(probability) {
  const rounded = Math.round(probability * 100);
  return rounded === 100 ? ">99%" : rounded === 0 ? "<1%" : `${rounded}%`;
}

export const bar = (share) => html("span", { class: "bar", "--share": share, "aria-hidden": true });
export const notice = (...text) => html("p", { class: "notice" }, text);

export const withheldNotice = ({ withheld }) =>
  withheld && notice("Some answers were withheld, as unsafe or by this service's blocklist.");

export function empty(title, advice, action) {
  return html(
    "div",
    { class: "empty" },
    html("div", { class: "summary" }, html("h3", {}, title), " ", html("p", {}, advice)),
    action,
  );
}

export const withheldAnswer = () =>
  empty("Withheld", "The answer was kept back, as unsafe or by this service's blocklist.");

export const unknownAnswer = (text) =>
  empty(["Truism does not know ", quoted(text)], "Check the spelling, or try an everyday English word.");

/** Why a reply about `text` holds no results. */
export function nothing(reply, text, advice) {
  if (!reply.known) return unknownAnswer(text);
  return reply.withheld ? withheldAnswer() : empty(["Nothing found for ", quoted(text)], advice);
}

/** The top of an answer: what it holds, and how the input was read. */
export function heading({ typed, read }, summary, action) {
  const changed = typed.trim() !== read;
  const reading = html(
    "span",
    { class: "reading" },
    changed ? [quoted(typed.trim()), " read as "] : "",
    html("b", {}, read),
  );
  return html("header", { class: "heading" }, html("p", { class: "summary" }, reading, " ", summary), action);
}
