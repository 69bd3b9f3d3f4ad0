"""Word vectors from the company that words keep in the corpus. They carry the rare words."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import torch
from more_itertools import chunked
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from truism.corpus.documents import Document
from truism.text.lexicon import singular

_STOP_WORDS = 80  # the commonest words say nothing of their neighbours
_CONTEXTS = 12_000
_WINDOW = 4
_LEAD_WORDS, _LEAD_WEIGHT = 40, 3  # an article's opening defines its title
_WIDTH = 300
_FITTED_WORDS = 40_000


def context_vectors(words: list[str], documents: Iterable[Document]) -> Tensor:
    """Factorise positive pointwise mutual information. `words` come commonest first."""
    rows = {word: row for row, word in enumerate(words) if row >= _STOP_WORDS}
    shape = (len(words), min(len(words), _CONTEXTS))
    counts = sparse.csr_array(shape, dtype=np.float32)
    for batch in chunked(documents, 4000):
        word, context = np.concatenate([pairs for each in batch for pairs in _pairs(each, rows)], axis=1)
        kept = context < shape[1]
        counts += sparse.csr_array((np.ones(kept.sum(), np.float32), (word[kept], context[kept])), shape)
    return _factorize(counts.tocoo())


def _pairs(document: Document, rows: dict[str, int]) -> Iterator[NDArray[np.int32]]:
    """Yield rows of words over the rows of their contexts."""
    tokens = [singular(token) for token in re.findall("[a-z]+", document.text.lower())]
    found = (
        rows.get(f"{before} {token}") or rows.get(token)
        for before, token in zip(["", *tokens], tokens, strict=False)
    )
    text = np.array([row for row in found if row], dtype=np.int32)
    for distance in range(1, _WINDOW + 1):
        pairs = np.stack([text[distance:], text[:-distance]])
        yield from (pairs, pairs[::-1])
    if title := rows.get(singular(document.title.lower())):
        lead = np.tile(text[:_LEAD_WORDS], _LEAD_WEIGHT)
        yield np.stack([np.full_like(lead, title), lead])


def _factorize(counts: sparse.coo_array) -> Tensor:
    smoothed = counts.sum(0) ** 0.75
    expected = counts.sum(1)[counts.row] * (smoothed / smoothed.sum())[counts.col]
    counts.data = np.log(counts.data / expected).clip(min=0)
    counts.data /= np.sqrt(np.bincount(counts.row, counts.data**2) + 1e-6)[counts.row]
    matrix = counts.tocsr()
    matrix.eliminate_zeros()
    torch.manual_seed(0)
    fitted = torch.from_numpy(matrix[:_FITTED_WORDS].toarray())
    _, strengths, axes = torch.svd_lowrank(fitted, min(_WIDTH, *fitted.shape))
    return torch.from_numpy(matrix @ (axes / (strengths + 1e-6).sqrt()).numpy())
