"""How a model reads its input: which relations it has, and whether its phrases are English."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from truism.text.phrases import affirm, normalize
from truism.text.relations import RELATIONS, Role, Triple, parse_relation, read_ends


def verbatim(text: str) -> str:
    """Fold only letter case, width and spacing, which is safe in any language.

    >>> verbatim(" The  Ｃ++ books ")
    'the c++ books'
    """  # noqa: RUF002
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


@dataclass(frozen=True)
class Language:
    relations: tuple[str, ...] = tuple(RELATIONS)
    english: bool = True

    def relation(self, text: str) -> str:
        return parse_relation(text, self._numbers)

    def phrase(self, text: str, role: Role = Role.THING) -> str:
        return normalize(text, role) if self.english else verbatim(text)

    def triple(self, head: str, relation: str, tail: str) -> Triple:
        return read_ends(head, self.relation(relation), tail, self.phrase)

    def claim(self, triple: Triple) -> tuple[Triple, bool]:
        """The positive claim behind a triple, and whether the triple denies it."""
        return affirm(triple) if self.english else (triple, False)

    def side(self, relation: str, *, of_tail: bool = False) -> int:
        """Each relation has two sides: its head's, which looks for tails, and its tail's (the paper's r')."""
        return 2 * self._numbers[relation] + of_tail

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.relations)}


ENGLISH = Language()  # with ConceptNet's relations
