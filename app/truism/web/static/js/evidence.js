// Why Truism says one thing: its patterns, counts, sources, sentences and Markov graph.

import { html } from "./dom.js";
import { NO_RELATION, sum } from "./fold.js";
import { drawGraph } from "./graph.js";
import { bar, count, empty, number, percent, withheldAnswer, withheldNotice } from "./parts.js";
import { reading } from "./relations.js";

const SLOT = /(\b[XY]\b|\*\/[A-Z]+)/;
const WORD_CLASSES = { "*/NN": "noun", "*/JJ": "adj.", "*/RB": "adv.", "*/VB": "verb", "*/VBG": "-ing" };

export function drawEvidence(explanation, close) {
  const { noun, relation, text, evidence } = explanation;
  return [
    html(
      "header",
      { class: "heading" },
      html(
        "h3",
        { class: "claim" },
        `${noun} `,
        html("i", {}, reading(relation)),
        " ",
        html("mark", {}, text),
      ),
      evidence.length > 0 && figures(explanation),
      html("button", { class: "button", onclick: close }, "Close"),
    ),
    evidence.length ? details(explanation) : explanation.withheld ? withheldAnswer() : noEvidence(),
  ];
}

const noEvidence = () =>
  empty(
    "No corpus evidence",
    "No learned pattern joins these words in the indexed corpora, so only the neural model can speak for this.",
  );

function figures({ evidence, support, markov }) {
  const figure = (value, name) => html("span", {}, html("b", {}, value), ` ${name} `);
  const hits = sum(evidence, (each) => each.count);
  return html(
    "p",
    { class: "figures summary" },
    figure(number(hits), hits === 1 ? "occurrence" : "occurrences"),
    figure(number(support), support === 1 ? "pattern" : "patterns"),
    figure(percent(markov), "Markov confidence"),
  );
}

function details(explanation) {
  return [
    withheldNotice(explanation),
    html(
      "div",
      { class: "details" },
      html("div", {}, html("h4", {}, "Patterns"), patterns(explanation)),
      html(
        "div",
        {},
        html("h4", {}, "Markov graph"),
        html("div", { class: "scroller", tabindex: 0 }, drawGraph(explanation)),
        html(
          "p",
          { class: "caption" },
          html("b", {}, verdict(explanation)),
          " Point at a node to see the probabilities of its steps.",
        ),
      ),
    ),
    sentences(explanation),
  ];
}

function verdict({ accepted, verdict, relation, support }) {
  if (accepted) return `The chain accepts it as ${verdict}.`;
  if (verdict === NO_RELATION) return "The chain alone would reject it as noise.";
  if (verdict !== relation) return `The chain alone would read it as ${verdict}.`;
  return `The chain alone would reject it: ${count(support, "pattern")} is too few.`;
}

function patterns({ evidence, noun, text }) {
  const ranked = [...Map.groupBy(evidence, ({ pattern }) => pattern)]
    .map(([pattern, sources]) => ({ pattern, sources, total: sum(sources, (each) => each.count) }))
    .sort((a, b) => b.total - a.total);
  const row = ({ pattern, sources, total }) => {
    const shares = sources.map((each) =>
      sources.length > 1 ? `${each.source} ${number(each.count)}` : each.source,
    );
    return html(
      "tr",
      {},
      html(
        "td",
        { title: pattern },
        phrase(pattern, { X: noun, Y: text }),
        " ",
        html("small", {}, shares.join(" · ")),
      ),
      html("td", {}, number(total), bar(Math.log1p(total) / Math.log1p(ranked[0].total))),
    );
  };
  const head = html(
    "tr",
    {},
    ["Phrase, in any inflection, and sources", "Count"].map((name) => html("th", { scope: "col" }, name)),
  );
  return html(
    "div",
    { class: "patterns", tabindex: 0 },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ranked.map(row))),
  );
}

function phrase(pattern, slots) {
  const slot = (name) =>
    name in slots ? html("b", {}, slots[name]) : html("i", {}, `(${WORD_CLASSES[name] ?? "word"})`);
  const parts = pattern.replaceAll(" ,", ",").split(SLOT);
  return parts.map((part, place) => (place % 2 ? slot(part) : part));
}

function sentences({ examples, noun, text }) {
  if (!examples.length) {
    return html(
      "p",
      { class: "caption no-sentences" },
      "The index holds no example sentence for this. Sentences come with an index of text, made with ",
      html("code", {}, "truism index build"),
      ".",
    );
  }
  const quote = ({ sentence, source, title, url }) =>
    html(
      "figure",
      {},
      html("blockquote", {}, marked(sentence, [noun, text])),
      // A corpus supplies the address, and only a web page may become a link.
      html(
        "figcaption",
        {},
        /^https?:\/\//i.test(url) ? html("a", { href: url, rel: "noreferrer" }, title || url) : title,
        title && " · ",
        source,
      ),
    );
  return html(
    "div",
    { class: "sentences" },
    html("h4", {}, "Example sentences"),
    html("div", {}, examples.map(quote)),
  );
}

function marked(sentence, phrases) {
  const words = phrases.flatMap((phrase) => phrase.split(/[ -]/));
  const forms = new Set(words.flatMap((word) => [word, `${word}s`, `${word}es`, word.replace(/y$/, "ies")]));
  return sentence
    .split(/(\p{L}+)/u)
    .map((part) => (forms.has(part.toLowerCase()) ? html("mark", {}, part) : part));
}
