"""From a property back to the things that have it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import torch
from torch import Tensor

from truism.neural.decoder import END
from truism.neural.model import PLAUSIBLE, JointModel
from truism.results import Match
from truism.text.lexicon import look_up
from truism.text.redundancy import Answers
from truism.text.relations import Triple

_RECENT_LISTS = 1000


class ReverseIndex:
    """Each property's probability for every everyday noun. A property's list is made when first asked for."""

    def __init__(self, model: JointModel) -> None:
        self._model = model
        self._noun_keys = lru_cache(self._compute_noun_keys)
        self._probabilities = lru_cache(_RECENT_LISTS)(self._compute_probabilities)

    def matches(self, wanted: list[tuple[str, str]]) -> Iterator[Match]:
        """The nouns of which each (relation, tail) is plausible. A score is that of all at once."""
        if not self.nouns:
            return
        probabilities = torch.stack([self._probabilities(*claim) for claim in wanted])
        scores = probabilities.prod(0) * (probabilities >= PLAUSIBLE).all(0)
        answers = Answers(*(tail for _, tail in wanted))
        for row in scores.argsort(descending=True, stable=True)[: scores.count_nonzero()].tolist():
            if answers.admit(self.nouns[row]):
                yield Match(self.nouns[row], round(scores[row].item(), 4))

    @cached_property
    def nouns(self) -> list[str]:
        """The common nouns that the model was told of, the best known first."""
        words = self._model.output_words[END + 1 :]
        return [text for text in words if _is_common_noun(text)] if self._model.language.english else words

    def _compute_noun_keys(self, relation: str) -> Tensor:
        return self._model.keys(self.nouns, [self._model.language.side(relation)] * len(self.nouns))

    def _compute_probabilities(self, relation: str, tail: str) -> Tensor:
        claim, denied = self._model.language.claim(Triple("", relation, tail))
        side = self._model.language.side(claim.relation)
        key, sides = self._model.keys([claim.tail], [side + 1]), torch.full((len(self.nouns),), side)
        outputs = self._model.network.complete(self._noun_keys(claim.relation), sides, key)
        return (self._model.calibration(*outputs) * (-1 if denied else 1)).sigmoid()


def _is_common_noun(text: str) -> bool:
    word = look_up(text)
    return bool(
        word and len(text) > 2 and word.noun >= 0.5 and word.capitalized < 0.6 and word.singular == text
    )
