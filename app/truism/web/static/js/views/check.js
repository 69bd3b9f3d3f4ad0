// Check: a statement's probability, as one types it.

import { link } from "../address.js";
import { post } from "../api.js";
import { html } from "../dom.js";
import { empty, notice, percent, withheldAnswer } from "../parts.js";
import { isMined, reading } from "../relations.js";

export const live = true;
export const defaults = { head: "", relation: "HasProperty", tail: "" };
export const examples = {
  "ice is cold": { head: "ice", tail: "cold" },
  "ice is hot": { head: "ice", tail: "hot" },
  "birds can fly": { head: "birds", relation: "CapableOf", tail: "fly" },
  "pigs can fly": { head: "pigs", relation: "CapableOf", tail: "fly" },
  "a window is made of glass": { head: "a window", relation: "MadeOf", tail: "glass" },
  "a pillow is used to cut bread": { head: "a pillow", relation: "UsedFor", tail: "cut bread" },
};
export const title = ({ head, relation, tail }) => `${head} ${reading(relation)} ${tail}?`;

let needle = 0.5;

export function show({ head, relation, tail }, { answer }) {
  if (!head.trim() || !tail.trim())
    return answer.say(empty("Fill in both blanks", "The probability appears as you type."));
  answer.ask(post("score", { head, relation, tail }), render);
}

function render(reply) {
  const { head, relation, tail, score, plausible, known, withheld } = reply;
  if (withheld) return withheldAnswer();
  const [mood, verdict] = !known
    ? ["unsure", "Unknown words"]
    : plausible
      ? ["yes", "Plausible"]
      : ["no", "Implausible"];
  const from = needle;
  needle = score;
  return [
    !known &&
      notice("Truism does not know some of these words, so this figure means little. Check the spelling."),
    html(
      "div",
      { class: `verdict ${mood}` },
      html("p", { class: "summary" }, html("output", {}, percent(score)), " ", html("strong", {}, verdict)),
      html("div", { class: "gauge", "--from": from, "--to": score, "aria-hidden": true }, html("i")),
      html(
        "p",
        { class: "scale", "aria-hidden": true },
        ["surely not", "even odds", "surely"].map((text) => html("span", {}, text)),
      ),
      html(
        "p",
        { class: "triple" },
        "Read as ",
        html("b", {}, head),
        " ",
        html("code", {}, relation),
        " ",
        html("b", {}, tail),
      ),
      known &&
        isMined(relation) &&
        html(
          "a",
          { href: link("explore", { noun: head, relation, word: tail }) },
          "What do the corpora say?",
        ),
    ),
  ];
}
