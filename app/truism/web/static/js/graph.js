// Draw a tuple graph in the layers of Tandon et al.'s Figure 1: tuple, patterns, seeds, relations.

import { svg } from "./dom.js";
import { NO_RELATION, fold, sum } from "./fold.js";
import { percent } from "./parts.js";

const LAYERS = {
  tuple: { title: "Tuple", x: 1, width: 118 },
  pattern: { title: "Patterns", x: 190, width: 134 },
  seed: { title: "ConceptNet seeds", x: 400, width: 128 },
  relation: { title: "Relations", x: 601, width: 158 },
};
const [WIDTH, TOP, ROW, NODE, LETTER] = [760, 30, 40, 28, 6.6];

export function drawGraph(explanation) {
  const { nodes, edges } = fold(explanation);
  const layers = Map.groupBy(nodes, ({ kind }) => kind);
  const height = ROW * (1 + Math.max(...[...layers.values()].map((layer) => layer.length)));
  const places = arrange(layers, height);
  const outcomes = sum(layers.get("relation"), ({ mass }) => mass);

  const steps = edges.map((edge) => ({
    ...edge,
    element: drawEdge(edge, places.get(edge.source), places.get(edge.target)),
  }));
  function light(id) {
    for (const { source, target, element } of steps) {
      element.classList.toggle("lit", source === id || target === id);
      element.classList.toggle("weighed", source === id);
    }
  }
  const tuple = layers.get("tuple")[0].id;
  light(tuple);

  const description = `A walk from the tuple, through its patterns and their seeds, ends most often at ${explanation.verdict}.`;
  return svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${TOP + height}`,
      role: "img",
      "aria-label": description,
      onpointerleave: () => light(tuple),
    },
    Object.values(LAYERS).map(({ title, x, width }) =>
      svg("text", { class: "layer", x: x + width / 2, y: 12 }, title),
    ),
    steps.map(({ element }) => element),
    nodes.map((node) => {
      const share = node.kind === "relation" && percent(node.mass / outcomes);
      const element = drawNode(node, places.get(node.id), share, node.id === explanation.verdict);
      element.addEventListener("pointerenter", () => light(node.id));
      return element;
    }),
  );
}

/** The last row is NO_RELATION's alone, so that the leaks pass under the other layers. */
function arrange(layers, height) {
  const places = new Map([[NO_RELATION, { ...LAYERS.relation, y: TOP + height - ROW / 2 }]]);
  for (const [kind, layer] of layers) {
    const ordered = layer
      .filter(({ id }) => id !== NO_RELATION)
      .sort((a, b) => a.rest - b.rest || b.mass - a.mass);
    const row = Math.min((height - ROW) / ordered.length, 1.5 * ROW);
    const first = TOP + (height - ROW - row * (ordered.length - 1)) / 2;
    ordered.forEach(({ id }, place) => places.set(id, { ...LAYERS[kind], y: first + place * row }));
  }
  return places;
}

function drawEdge({ target, weight }, from, to) {
  const [start, end] = [from.x + from.width, to.x - 5];
  const turn = Math.min(end - 20, start + 46);
  const middle = (start + turn) / 2;
  return svg(
    "g",
    { class: target === NO_RELATION ? "edge leak" : "edge" },
    svg("path", {
      d: `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${turn} ${to.y}H${end}`,
      "stroke-width": 0.8 + 3 * weight,
    }),
    svg("polygon", { points: `${end},${to.y - 3.5} ${to.x},${to.y} ${end},${to.y + 3.5}` }),
    svg("text", { x: turn + 21, y: to.y - 6 }, weight < 0.005 ? "<.01" : weight.toFixed(2).replace(/^0/, "")),
  );
}

function drawNode({ id, kind, label, mass, rest }, { x, y, width }, share, wins) {
  const room = Math.floor((width - (share ? 46 : 10)) / LETTER);
  const shown = label.length > room ? `${label.slice(0, room - 1)}…` : label;
  const classes = ["node", kind, rest && "rest", wins && "wins", id === NO_RELATION && "noise"];
  return svg(
    "g",
    { class: classes.filter(Boolean).join(" ") },
    svg("title", {}, `${label}: stationary probability ${mass.toPrecision(2)}`),
    svg("rect", { x, y: y - NODE / 2, width, height: NODE, rx: kind === "pattern" ? 5 : NODE / 2 }),
    svg("text", { x: share ? x + 12 : x + width / 2, y }, shown),
    share && svg("text", { class: "share", x: x + width - 10, y }, share),
  );
}
