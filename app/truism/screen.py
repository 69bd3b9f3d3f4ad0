"""Apply the guard to one reply, and remember whether it took anything out."""

import re
from dataclasses import replace

from truism.mining.chain import NO_RELATION
from truism.results import Explanation, Lookup
from truism.safety import Guard
from truism.text.relations import Triple


class Screen:
    def __init__(self, guard: Guard, *asked: str) -> None:
        self._guard, self._asked = guard, asked
        self.withheld = any(map(guard.blocks_phrase, asked))

    def offers(self, triple: Triple) -> bool:
        """Whether to volunteer a fact. A crude word passes only if the question brought it up."""
        offered = (phrase for phrase in (triple.head, triple.tail) if phrase not in self._asked)
        return self._passes(self._guard.blocks(triple)) and not any(map(self._guard.is_crude, offered))

    def mentions(self, phrase: str) -> bool:
        return not (self._guard.blocks_phrase(phrase) or self._guard.is_crude(phrase))

    def quotes(self, text: str) -> bool:
        return self._passes(self._guard.blocks_sentence(text))

    def lookup(self, found: Lookup) -> Lookup:
        around = re.split(r"\*(?:/\w+)?", found.pattern)
        kept = [each for each in found.results if self.quotes(each.text.join(around))]
        return replace(found, results=kept, withheld=self.withheld)

    def explanation(self, found: Explanation) -> Explanation:
        if self._guard.blocks(Triple(found.noun, found.relation, found.text)):
            return Explanation(found.noun, found.relation, found.text, None, NO_RELATION, False, 0, [], [], [], [], True)
        seeds = (node for node in found.nodes if node.kind == "seed")
        hidden = {node.id for node in seeds if not self._shows_seed(node.label, found.relation)}
        return replace(
            found,
            nodes=[node for node in found.nodes if node.id not in hidden],
            edges=[edge for edge in found.edges if hidden.isdisjoint((edge.source, edge.target))],
            examples=[each for each in found.examples if self.quotes(each.sentence)],
            withheld=self.withheld,
        )

    def _shows_seed(self, label: str, relation: str) -> bool:
        head, _, tail = label.partition(", ")
        return self.mentions(head) and self.mentions(tail) and not self._guard.blocks(Triple(head, relation, tail))

    def _passes(self, blocked: bool) -> bool:
        self.withheld |= blocked
        return not blocked
