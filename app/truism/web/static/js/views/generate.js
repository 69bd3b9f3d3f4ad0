// Generate: complete a statement from either end.

import { link } from "../address.js";
import { post } from "../api.js";
import { html } from "../dom.js";
import { bar, count, empty, heading, nothing, percent, withheldNotice } from "../parts.js";
import { reading } from "../relations.js";

const OF_ONE_RELATION = 12;
const OF_ALL_RELATIONS = 24; // the service gives at most three of each

export const defaults = { phrase: "", relation: "", side: "tail", novel_only: "" };
export const examples = {
  dog: { phrase: "a dog" },
  "bake a cake": { phrase: "bake a cake" },
  "playing a game requires…": { phrase: "playing a game", relation: "HasPrerequisite" },
  "…is found at the beach": { phrase: "the beach", relation: "AtLocation", side: "head" },
  "…can fly": { phrase: "fly", relation: "CapableOf", side: "head" },
};
export const title = ({ phrase, relation, side }) => inOrder(side, phrase, reading(relation), "…").join(" ");

const inOrder = (side, ...parts) => (side === "head" ? parts.reverse() : parts);

export function show({ phrase, relation, side, novel_only }, { answer }) {
  if (!phrase.trim())
    return answer.say(empty("Type a thing or an action", "Truism writes the rest of the statement."));
  const [given, wanted] = inOrder(side, "head", "tail");
  const scope = relation ? { relation, k: OF_ONE_RELATION } : { k: OF_ALL_RELATIONS };
  const request = post("generate", {
    [given]: phrase,
    ...scope,
    ...(novel_only === "true" && { novel_only: true }),
  });
  answer.ask(request, (reply) => render(reply, phrase, wanted));
}

function render(reply, typed, side) {
  const { phrase, results } = reply;
  if (!results.length)
    return nothing(
      reply,
      phrase,
      "No completion is plausible enough. Try another relation, or the other end.",
    );
  const novel = results.filter((each) => each.novel_triple).length;
  const groups = [...Map.groupBy(results, ({ relation }) => relation)].map(([relation, found]) =>
    html(
      "div",
      { class: "group" },
      html(
        "h3",
        {},
        html(
          "a",
          { href: link("generate", { phrase: typed, relation, side }), title: `More of ${relation}` },
          title({ phrase, relation, side }),
        ),
      ),
      html(
        "ol",
        { class: "scored" },
        found.map((each) => row(each, side)),
      ),
    ),
  );
  return [
    heading(
      { typed, read: phrase },
      `${count(results.length, "completion")}, ${novel} new: not among the triples that the model was trained on.`,
    ),
    withheldNotice(reply),
    html("div", { class: "groups" }, groups),
  ];
}

function row(triple, side) {
  const { head, relation, tail, score, novel_triple, novel_phrase } = triple;
  return html(
    "li",
    {},
    html(
      "a",
      { href: link("check", { head, relation, tail }) },
      html(
        "span",
        {},
        html("span", { class: "phrase" }, triple[side]),
        " ",
        novel_triple && html("span", { class: "badge" }, novel_phrase ? "new phrase" : "new"),
      ),
      bar(score),
      html("span", { class: "value" }, percent(score)),
    ),
  );
}
