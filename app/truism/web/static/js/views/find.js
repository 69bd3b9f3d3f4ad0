// Find: the things that have some properties.

import { link } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { bar, count, empty, heading, nothing, percent, withheldNotice } from "../parts.js";

const THINGS = 27; // three wide tiles, then full rows of two, four or six

export const defaults = { properties: "", is_a: "" };
export const examples = {
  "edible + poisonous": { properties: "edible + poisonous" },
  "hot drink": { properties: "hot", is_a: "drink" },
  "yellow + sour": { properties: "yellow + sour" },
  "large + gray animal": { properties: "large + gray", is_a: "animal" },
  "soft + white": { properties: "soft + white" },
};
export const title = ({ properties, is_a }) => `${properties} ${is_a}`;

export function show(state, { answer }) {
  const property = state.properties
    .split(/[+,&]|\sand\s/i)
    .map((each) => each.trim())
    .filter(Boolean);
  if (!property.length)
    return answer.say(empty("Name a property or two", "Join them with +, as in “soft + white”."));
  answer.ask(get("search", { property, is_a: state.is_a.trim(), limit: THINGS }), (reply) =>
    render(reply, wording(property, state.is_a)),
  );
}

const wording = (properties, kind) => `${properties.join(" + ")} ${kind?.trim() ?? ""}`.trim();

function render(reply, typed) {
  const read = wording(reply.properties, reply.is_a);
  if (!reply.results.length)
    return nothing(reply, read, "No everyday thing is plausibly all of that. Try fewer properties.");
  const tile = ({ noun, score }) =>
    html(
      "li",
      {},
      html(
        "a",
        { href: link("explore", { noun }) },
        html("span", { class: "phrase" }, noun),
        bar(score),
        html("span", { class: "value" }, percent(score)),
      ),
    );
  return [
    heading(
      { typed, read },
      `${count(reply.results.length, "thing")}, with the probability that all of it is true.`,
    ),
    withheldNotice(reply),
    html("ol", { class: "tiles" }, reply.results.map(tile)),
  ];
}
