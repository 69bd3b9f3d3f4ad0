// Cut a Markov graph of hundreds of nodes down to its heaviest, and merge the rest of each layer into one.

export const NO_RELATION = "NO_RELATION";
const PATTERNS = 6;
const SEEDS = 7;
const RELATIONS = 3;

/** Masses add up, and a merged node's steps are the mean of its members', weighted by their mass. */
export function fold(graph) {
  const kept = heaviest(graph);
  const original = new Map(graph.nodes.map((node) => [node.id, node]));
  const foldedId = (id) => (kept.has(id) ? id : `rest:${original.get(id).kind}`);

  const nodes = [...Map.groupBy(graph.nodes, ({ id }) => foldedId(id))].map(([id, members]) => {
    const [{ kind, label }] = members;
    const rest = !kept.has(id) && (members.length > 1 || kind === "seed");
    const others = kind === "seed" ? "other seeds" : `${members.length} more ${kind}s`;
    return { id, kind, rest, label: rest ? others : label, mass: sum(members, ({ mass }) => mass) };
  });

  const masses = new Map(nodes.map(({ id, mass }) => [id, mass]));
  const ends = (edge) => ({ source: foldedId(edge.source), target: foldedId(edge.target) });
  const edges = [...Map.groupBy(graph.edges, (edge) => JSON.stringify(ends(edge))).values()].map(
    (members) => {
      const { source, target } = ends(members[0]);
      const flow = sum(members, (edge) => original.get(edge.source).mass * edge.weight);
      return { source, target, weight: flow / masses.get(source) || 0 };
    },
  );
  return { nodes, edges };
}

function heaviest({ nodes, edges, verdict, relation }) {
  const ranked = nodes.toSorted((a, b) => b.mass - a.mass);
  const ids = (kind) => ranked.filter((node) => node.kind === kind).map(({ id }) => id);
  const patterns = ids("pattern").slice(0, PATTERNS);

  // Patterns take turns to name a seed. Nodes that stand for many seeds have ids in "seeds:".
  const named = ids("seed").filter((id) => id.startsWith("seed:"));
  const lists = patterns.map((pattern) => {
    const targets = new Set(edges.filter(({ source }) => source === pattern).map(({ target }) => target));
    return named.filter((id) => targets.has(id));
  });
  const turns = Array.from({ length: SEEDS }, (_, turn) => lists.flatMap((list) => list[turn] ?? []));
  const seeds = [...new Set(turns.flat())].slice(0, SEEDS);

  const relations = ids("relation")
    .filter((id) => id !== NO_RELATION)
    .slice(0, RELATIONS);
  return new Set([...ids("tuple"), ...patterns, ...seeds, ...relations, relation, verdict, NO_RELATION]);
}

export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
