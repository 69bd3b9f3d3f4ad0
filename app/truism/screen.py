"""Apply the guard to one reply, and remember whether it took anything out."""

from dataclasses import replace

from truism.mining.chain import NO_RELATION
from truism.mining.relations import MINED
from truism.results import Explanation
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

    def explanation(self, found: Explanation) -> Explanation:
        fact = Triple(found.noun, found.relation, found.text)
        if self._guard.blocks(fact):
            return Explanation(*fact, None, NO_RELATION, False, 0, [], [], [], [], [], withheld=True)
        hidden = {node.id for node in found.nodes if node.kind == "seed" and not self._shows_seed(node.label)}
        return replace(
            found,
            nodes=[node for node in found.nodes if node.id not in hidden],
            edges=[edge for edge in found.edges if hidden.isdisjoint((edge.source, edge.target))],
            examples=[
                each for each in found.examples if self.quotes(each.sentence) and self.quotes(each.title)
            ],
            withheld=self.withheld,
        )

    def _shows_seed(self, label: str) -> bool:
        head, _, tail = label.partition(", ")
        blocked = any(self._guard.blocks(Triple(head, relation, tail)) for relation in MINED)
        return not blocked and self.mentions(head) and self.mentions(tail)

    def _passes(self, blocked: bool) -> bool:
        self.withheld |= blocked
        return not blocked
