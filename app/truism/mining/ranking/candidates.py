"""What might be said of a noun: the decoder's proposals, and the corpora's."""

from dataclasses import dataclass

import numpy as np
import torch

from truism.mining.chain import Floats
from truism.mining.tuples import Tuples
from truism.neural.model import JointModel, Prompt
from truism.text.adjectives import describes_nothing, facet
from truism.text.lexicon import look_up
from truism.text.redundancy import restates
from truism.text.relations import Triple

_FROM_DECODER, _FROM_CORPUS, _BEAM = 80, 30, 15
_KEPT_READY = 2000
_UNWRITABLE = -14.0  # the log-probability of a word that the decoder does not have


@dataclass(frozen=True)
class Candidates:
    tuples: Tuples
    texts: list[str]
    rows: list[int]  # of `tuples`; -1 where the corpora never joined the two words
    scores: list[float]
    log_probs: Floats  # of the decoder, a column for each of VOICES


VOICES = ("conceptnet", "lists")


class Proposer:
    def __init__(self, model: JointModel) -> None:
        self._model = model
        self._columns = {word: column for column, word in enumerate(model.output_words)}
        adjectives = [word for word in self._columns if is_adjective(word)]
        self._adjectives = torch.tensor([self._columns[word] for word in adjectives], dtype=torch.long)
        # The same adjectives come back for noun after noun.
        common = adjectives[:_KEPT_READY] if model.knows_relation("HasProperty") else []
        self._ready = model.keys((word, model.language.side("HasProperty", of_tail=True)) for word in common)

    def candidates(self, tuples: Tuples) -> Candidates:
        noun, relation = tuples.noun, tuples.relation
        voices = self._model.voices_by_relation[relation] or self._model.voices
        side = self._model.language.side(relation)
        prompts = [Prompt(noun, side, voice if voice in voices else voices[0], _BEAM) for voice in VOICES]
        first_words = self._model.first_words(prompts)
        if relation.endswith("HasProperty"):
            chances = first_words[:, self._adjectives].logsumexp(0)
            best = self._adjectives[chances.topk(min(_FROM_DECODER, len(chances))).indices]
            proposed = [self._model.output_words[column] for column in best.tolist()]
            phrases = []
        else:
            phrases = self._model.propose(prompts)
            proposed = [text for voice in phrases for text in voice]

        texts = [
            text
            for text in dict.fromkeys(proposed + _mined(tuples))
            if self._model.vectors.knows(text) and not restates(text, noun)
        ]
        columns = np.array([self._columns.get(text, -1) for text in texts], int)
        log_probs = np.where(columns >= 0, first_words.numpy()[:, columns], _UNWRITABLE)
        for row, voice in zip(log_probs, phrases, strict=False):
            unproposed = row.clip(max=min(voice.values(), default=0))
            row[:] = [voice.get(*each) for each in zip(texts, unproposed, strict=True)]
        rows = {text: row for row, text in enumerate(tuples.texts)}
        return Candidates(
            tuples,
            texts,
            [rows.get(text, -1) for text in texts],
            self._model.score([Triple(noun, relation, text) for text in texts], self._ready),
            log_probs.T.clip(_UNWRITABLE),
        )


def is_adjective(text: str) -> bool:
    word = look_up(text)
    return not describes_nothing(text) and (facet(text) != "other" or bool(word and word.adjective >= 0.5))


def _mined(tuples: Tuples) -> list[str]:
    strength = tuples.markov * np.sqrt(tuples.count) * tuples.support
    best = np.argsort(-strength, kind="stable")[: min(_FROM_CORPUS, np.count_nonzero(strength))]
    return [text for row in best if not describes_nothing(text := tuples.texts[row])]
