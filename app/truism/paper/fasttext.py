"""The paper's initial word vectors: fastText on Wikipedia."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from gensim.models import FastText
from torch.nn.functional import normalize

from truism.corpus.documents import Document
from truism.neural.vectors import WordVectors
from truism.text.phrases import split_words

_COMMON_WORDS = 40_000


def fasttext_vectors(documents: Iterable[Document], words: Iterable[str], width: int) -> WordVectors:
    """Give a vector to each of `words`, from its subwords if need be, and to the corpus's commonest."""
    with TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.txt"
        with corpus.open("w", encoding="utf-8") as file:
            paragraphs = (line for document in documents for line in document.text.splitlines())
            file.writelines(" ".join(split_words(paragraph)) + "\n" for paragraph in paragraphs)
        model = FastText(
            corpus_file=str(corpus),
            vector_size=width,
            sg=1,
            epochs=1,
            alpha=0.05,
            sample=2e-5,
            min_n=4,
            max_n=5,
            bucket=400_000,
            workers=torch.get_num_threads(),
        )
    chosen = list(dict.fromkeys([*model.wv.index_to_key[:_COMMON_WORDS], *words]))
    vectors = normalize(torch.from_numpy(model.wv[chosen]))
    return WordVectors.quantize(chosen, normalize(vectors - vectors.mean(0)), english=False)
