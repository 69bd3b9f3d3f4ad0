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
_UNWRITABLE = -14.0  # the log-probability of a word that the decoder does not have


@dataclass(frozen=True)
class Candidates:
    tuples: Tuples
    texts: list[str]
    rows: list[int]  # of `tuples`; -1 where the corpora never joined the two words
    log_odds: Floats  # of the completion head
    log_probs: Floats  # of the decoder, a column for each of VOICES


VOICES = ("conceptnet", "lists")


class Proposer:
    def __init__(self, model: JointModel) -> None:
        self._model = model
        self._columns = {word: column for column, word in enumerate(model.output_words)}
        self._adjectives = torch.tensor(
            [column for word, column in self._columns.items() if is_adjective(word)], dtype=torch.long
        )

    def candidates(self, tuples: Tuples) -> Candidates:
        noun, relation = tuples.noun, tuples.relation
        voices = self._model.voices_by_relation[relation] or self._model.voices
        side = self._model.language.side(relation)
        prompts = [Prompt(noun, side, voice if voice in voices else voices[0]) for voice in VOICES]
        first_words = self._model.first_words(prompts)
        if relation.endswith("HasProperty"):
            chances = first_words[:, self._adjectives].logsumexp(0)
            best = self._adjectives[chances.topk(min(_FROM_DECODER, len(chances))).indices]
            proposed = [self._model.output_words[column] for column in best.tolist()]
            phrases: list[dict[str, float]] = [{} for _ in prompts]
        else:
            phrases = self._model.propose(prompts, _BEAM)
            proposed = [text for voice in phrases for text in voice]

        texts = [
            text
            for text in dict.fromkeys(proposed + _mined(tuples))
            if self._model.vectors.knows(text) and not restates(text, noun)
        ]
        by_word = np.pad(first_words.numpy(), ((0, 0), (0, 1)), constant_values=_UNWRITABLE)
        log_probs = [
            [voice.get(text, min([words[self._columns.get(text, -1)], *voice.values()])) for text in texts]
            for voice, words in zip(phrases, by_word, strict=True)
        ]
        rows = {text: row for row, text in enumerate(tuples.texts)}
        return Candidates(
            tuples,
            texts,
            [rows.get(text, -1) for text in texts],
            self._model.log_odds([Triple(noun, relation, text) for text in texts]).double().numpy(),
            np.maximum(np.array(log_probs, float).T, _UNWRITABLE),
        )


def is_adjective(text: str) -> bool:
    word = look_up(text)
    return not describes_nothing(text) and (facet(text) != "other" or bool(word and word.adjective >= 0.5))


def _mined(tuples: Tuples) -> list[str]:
    strength = tuples.markov * np.sqrt(tuples.count) * tuples.support
    best = np.argsort(-strength, kind="stable")[: min(_FROM_CORPUS, np.count_nonzero(strength))]
    return [text for row in best if not describes_nothing(text := tuples.texts[row])]
