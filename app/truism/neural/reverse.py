"""From a property back to the things that have it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from threading import Condition

import torch
from cachetools import cached
from more_itertools import chunked
from torch import Tensor

from truism.neural.calibration import calibrated
from truism.neural.decoder import END
from truism.neural.model import PLAUSIBLE, JointModel
from truism.results import Match
from truism.text.adjectives import describes_nothing
from truism.text.lexicon import look_up
from truism.text.redundancy import Answers
from truism.text.relations import Triple

_RECENT_LISTS = 1000
_CHUNK = 256
_NOUNS = 6000  # the model was told too little of any others


class ReverseIndex:
    """Each property's probability for every everyday noun. A property's list is made when first asked for."""

    def __init__(self, model: JointModel) -> None:
        self._model = model
        self._noun_keys = cached({}, condition=Condition())(self._compute_noun_keys)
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
        return [text for text in words if _is_common_noun(text) or not self._model.language.english][:_NOUNS]

    def _compute_noun_keys(self, side: int) -> list[Tensor]:
        """In chunks, which keep the work in the processor's cache."""
        return [self._model.key_rows(chunk, [side] * len(chunk)) for chunk in chunked(self.nouns, _CHUNK)]

    @torch.inference_mode()
    def _compute_probabilities(self, relation: str, tail: str) -> Tensor:
        model = self._model
        claim, denied = model.language.claim(Triple("", relation, tail))
        side = model.language.side(claim.relation)
        key = model.key_rows([claim.tail], [side + 1])
        judged = [
            model.network.judge(keys, torch.full((len(keys),), side), key) for keys in self._noun_keys(side)
        ]
        log_odds = calibrated(torch.cat(judged, dim=1), model.calibration)
        return (-log_odds if denied else log_odds).sigmoid().float()


def _is_common_noun(text: str) -> bool:
    word = None if describes_nothing(text.split()[0]) else look_up(text)  # "many plant"
    return bool(
        word and len(text) > 2 and word.noun >= 0.5 and word.capitalized < 0.6 and word.singular == text
    )
