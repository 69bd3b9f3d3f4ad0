"""Distil several large encoders and the corpus into one table of word vectors."""

from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from lemminflect import getAllLemmas
from torch import Tensor
from torch.nn.functional import normalize

from truism.corpus.documents import Document
from truism.neural.training.contexts import context_vectors
from truism.neural.training.teachers import answer_views, encoder_views
from truism.neural.vectors import UNKNOWN, WordVectors
from truism.text.lexicon import Word, entries, look_up

WIDTH = 512
_FITTED_ONE_IN = 4
_ANSWERS = 1.5  # the weight of their views, beside each other one


def distill(documents: Callable[[], Iterable[Document]], phrases: Iterable[str], cache: Path) -> WordVectors:
    """Give a vector to every common word, and to each word of the training `phrases`."""
    words = choose_words({document.title.lower() for document in documents()}, phrases)
    views = [*map(_centred, [*encoder_views(words, cache), context_vectors(words, documents())])]
    views += [_ANSWERS * normalize(view) for view in answer_views(words, cache)]
    return add_rare_words(WordVectors.quantize(words, merge_views(views, WIDTH)), cache)


def add_rare_words(common: WordVectors, cache: Path) -> WordVectors:
    """The corpus says too little of a rare word, so its vector is predicted from the encoders' alone."""
    words = common.words[UNKNOWN + 1 :: _FITTED_ONE_IN]
    rare = [text for text in entries() if _is_rare_noun(text) and text not in common]
    views = torch.cat([*map(normalize, encoder_views(words + rare, cache))], dim=1)
    known, new = (views - views.mean(0)).tensor_split([len(words)])
    targets = common[torch.arange(UNKNOWN + 1, len(common.words), _FITTED_ONE_IN)]
    mapping = torch.linalg.solve(known.T @ known + torch.eye(known.shape[1]), known.T @ targets)
    return common.extend(rare, normalize(new @ mapping) * targets.norm(dim=1).mean())


def _is_rare_noun(text: str) -> bool:
    word = look_up(text)
    if not word or not text.isalpha() or word.singular != text or len(text) < 3:
        return False
    if "NOUN" in getAllLemmas(text):
        return True
    needed = 150 if word.capitalized >= 0.8 or len(text) < 6 else 25
    return word.noun >= 0.5 and word.capitalized < 0.95 and word.per_billion >= needed


def choose_words(titles: set[str], phrases: Iterable[str]) -> list[str]:
    """List the vocabulary, commonest first."""
    wanted = {text for phrase in phrases for text in (phrase, *phrase.split())}
    chosen = {
        text: word.per_billion
        for text in entries()
        if (word := look_up(text))
        and (text in wanted or (word.singular == text and _is_common(text, word, text in titles)))
    }
    return sorted(chosen, key=lambda text: -chosen[text])


def _is_common(text: str, word: Word, has_article: bool) -> bool:
    if word.infinitive != text and word.verb > 0.7:
        return False  # the tokenizer falls back on its infinitive
    if word.capitalized >= 0.8:
        return word.per_billion >= (200 if has_article else 2000)
    if has_article:
        return word.per_billion >= 25
    return word.per_billion >= (50 if text.isalpha() else 200)


def _centred(view: Tensor) -> Tensor:
    return normalize(normalize(view) - normalize(view).mean(0))


def merge_views(views: list[Tensor], width: int) -> Tensor:
    """Keep the principal components."""
    joined = torch.cat(views, dim=1)
    _, axes = torch.linalg.eigh(joined.T @ joined)
    return normalize(joined @ axes[:, -width:])
