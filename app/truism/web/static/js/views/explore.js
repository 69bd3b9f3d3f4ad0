// Explore: a noun's tag cloud and ranked list, and the evidence for the word that is chosen.

import { go, link } from "../address.js";
import { get } from "../api.js";
import { NARROW, drawCloud, provenance } from "../cloud.js";
import { html } from "../dom.js";
import { drawEvidence } from "../evidence.js";
import { bar, count, empty, heading, nothing, notice, percent, withheldNotice } from "../parts.js";
import { reading } from "../relations.js";
import { saveCloud } from "../save.js";

const WORDS = 40;

export const defaults = {
  noun: "",
  relation: "HasProperty",
  method: "fused",
  min_support: "2",
  facet: "",
  word: "",
};
export const examples = {
  flower: { noun: "a flower" },
  fish: { noun: "a fish" },
  lemon: { noun: "a lemon" },
  snow: { noun: "snow" },
  desert: { noun: "the desert" },
  "a bird can…": { noun: "a bird", relation: "CapableOf" },
};
export const title = ({ noun, relation, word }) => (word ? `${noun} ${reading(relation)} ${word}` : noun);

let chosen = "";
let closeHref;
let redraw;

export async function show(state, { answer, evidence }) {
  const { noun, relation, word, method, min_support, facet } = state;
  const href = (changes) => link("explore", { noun, relation, method, min_support, facet, ...changes });
  const previous = chosen;
  [chosen, closeHref] = [noun.trim() && word, href({})];

  if (!chosen) {
    if (evidence.element.contains(document.activeElement)) listed(previous)?.focus();
    evidence.close();
  }
  if (!noun.trim()) return answer.say(empty("Type a noun", "Or try one of the examples above."));
  markChosen();
  const request = get("properties", { noun, relation, method, min_support, facet, limit: WORDS });
  await Promise.all([
    answer.ask(request, (reply) => render(reply, facet, href)),
    chosen &&
      evidence.ask(get("explain", { noun, relation, property: word }), (reply) => drawEvidence(reply, close)),
  ]);
  if (word && word === chosen && word !== previous) {
    evidence.element.focus({ preventScroll: true });
    evidence.element.scrollIntoView({ block: "nearest" });
  }
}

const close = () => go(closeHref);
const words = (scope) => [...document.querySelectorAll(`${scope} [data-word]`)];
const listed = (word) => words(".ranking").find(({ dataset }) => dataset.word === word);

function markChosen(elements = words("#answer")) {
  for (const element of elements) element.ariaCurrent = element.dataset.word === chosen ? "true" : null;
}

function render(reply, facet, href) {
  const { noun, query, properties, unavailable } = reply;
  const missing =
    unavailable.length > 0 &&
    notice(`No reply came from ${unavailable.join(", ")}, so some evidence may be missing.`);
  if (!properties.length) return [missing, nothing(reply, noun, advice(reply, facet, href))];

  const wordHref = ({ text }) => href({ word: text });
  let cloud = drawCloud(properties, wordHref);
  redraw = () => cloud.replaceWith((cloud = drawCloud(properties, wordHref)));
  const attested = properties.filter(({ support }) => support).length;
  const onclick = () => saveCloud(cloud, `${noun} ${reading(reply.relation)}`);
  const body = html(
    "div",
    { class: properties.every((each) => each.facet === "other") ? "explore plain" : "explore" },
    html("figure", {}, cloud, legend(properties, facet, href)),
    html(
      "div",
      { class: "ranking" },
      html(
        "ol",
        { "aria-label": "Ranked list" },
        properties.map((each) => row(each, wordHref(each))),
      ),
    ),
  );
  markChosen(body.querySelectorAll("[data-word]"));
  return [
    heading(
      { typed: query, read: noun },
      `${count(properties.length, "answer")}, ${attested} with corpus evidence. Choose one to see why.`,
      html("button", { class: "button", onclick }, "Save SVG"),
    ),
    missing,
    withheldNotice(reply),
    body,
  ];
}

function advice({ method }, facet, href) {
  const offer = (changes, text) => html("a", { href: href(changes) }, text);
  if (facet) return [`No answer has the facet ${facet}. `, offer({ facet: "" }, "Show all facets")];
  if (method === "fused") return "Try another relation, or a lower minimum support.";
  return [
    "This ranking uses the corpora alone. Lower the minimum support, or ",
    offer({ method: "fused" }, "let the model help"),
    ".",
  ];
}

function row(property, href) {
  const { text, facet, weight, score, support } = property;
  return html(
    "li",
    {},
    html(
      "a",
      {
        href,
        "data-word": text,
        "data-facet": facet,
        title: `Model's probability ${percent(score)}; ${provenance(property)}`,
      },
      html("span", { class: support ? "word" : "word unattested" }, text),
      html("small", {}, support ? ` ${count(support, "pattern")} ` : " model alone "),
      bar(weight),
      html(
        "span",
        { class: "value" },
        html("span", { class: "unseen" }, `${facet}, weight `),
        weight.toFixed(2),
      ),
    ),
  );
}

function legend(properties, chosenFacet, href) {
  const facets = [...new Set(properties.map(({ facet }) => facet))];
  function spotlight(facet) {
    for (const word of words(".cloud"))
      word.classList.toggle("dim", Boolean(facet) && word.dataset.facet !== facet);
  }
  const key = (facet) =>
    html(
      "a",
      {
        href: href({ facet }),
        "data-facet": facet,
        onpointerenter: () => spotlight(facet),
        onpointerleave: () => spotlight(),
      },
      facet,
    );
  return html(
    "figcaption",
    {},
    (chosenFacet || facets.length > 1) &&
      html(
        "nav",
        { class: "facets", "aria-label": "Keep one facet" },
        facets.map(key),
        chosenFacet && html("a", { href: href({ facet: "" }) }, "Show all facets"),
      ),
    html(
      "p",
      {},
      html("span", { class: "word" }, "Bold"),
      " has corpus evidence; ",
      html("span", { class: "word unattested" }, "italic"),
      " comes from the model alone.",
    ),
  );
}

NARROW.addEventListener("change", () => {
  redraw?.();
  markChosen();
});

addEventListener("keydown", ({ key, defaultPrevented }) => {
  if (key === "Escape" && !defaultPrevented && !document.getElementById("evidence").hidden) close();
});
