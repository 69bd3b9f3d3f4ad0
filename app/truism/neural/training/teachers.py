"""Ask large pretrained models what they know of each word."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
from transformers import AutoModelForTextEncoding, AutoTokenizer, T5ForConditionalGeneration

from truism.neural.layers import HAS_BFLOAT16
from truism.text.lexicon import Word, look_up

# Each encoder, with the wording that drew the most from it.
ENCODERS = {
    "sentence-transformers/sentence-t5-base": "a {}.",
    "intfloat/e5-large-v2": "{}",
}
# Its state as it is about to answer holds all its likely answers at once.
ANSWERER = "google/flan-t5-large"
ASK_OF_NOUN = "{} is usually very"
_USED_AS = 0.2  # the share of a word's uses that earns it a word class's question
_BATCH = 128


def encoder_views(words: list[str], cache: Path) -> list[Tensor]:
    """For each encoder, one vector a word."""
    return [
        _cached(name, [wording.format(word) for word in words], cache) for name, wording in ENCODERS.items()
    ]


def answer_views(words: list[str], cache: Path) -> list[Tensor]:
    """What each noun is like, and which things each adjective or verb fits. Other rows are zero."""
    views = []
    for ask in (_ask_of_thing, _ask_of_quality):
        questions = {
            row: wording.format(text)
            for row, text in enumerate(words)
            if (word := look_up(text)) and (wording := ask(word))
        }
        answers = _cached(ANSWERER, list(questions.values()), cache)
        views.append(torch.zeros(len(words), answers.shape[1]))
        views[-1][list(questions)] = (answers - answers.mean(0)) / answers.std(0)
    return views


def _ask_of_thing(word: Word) -> str | None:
    return ASK_OF_NOUN if word.noun >= _USED_AS else None


def _ask_of_quality(word: Word) -> str | None:
    if max(word.adjective, word.verb) < _USED_AS:
        return None
    return "Name something {}." if word.adjective >= _USED_AS else "Name something that can {}."


def _cached(name: str, texts: list[str], cache: Path) -> Tensor:
    """`cache` keeps the vectors, so that a later run encodes only new texts."""
    file = cache / f"{name.replace('/', '--')}.texts.npz"
    known: dict[str, np.ndarray] = {}
    if file.exists():
        with np.load(file) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if missing := [text for text in texts if text not in known]:
        known |= zip(missing, encode(name, missing).half().numpy(), strict=True)
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(file, texts=list(known), vectors=np.stack(list(known.values())))
    return torch.from_numpy(np.stack([known[text] for text in texts])).float()


@torch.no_grad()
def encode(name: str, texts: list[str]) -> Tensor:
    """One vector a text, in batches of equal length so that nothing is padded."""
    read = _answerer(name) if name == ANSWERER else _mean_pooler(name)
    pieces = AutoTokenizer.from_pretrained(name)(texts)["input_ids"]
    lengths = torch.tensor([len(ids) for ids in pieces])
    batches = [rows for n in set(lengths.tolist()) for rows in (lengths == n).nonzero()[:, 0].split(_BATCH)]
    vectors = [read(torch.tensor([pieces[row] for row in rows])).float() for rows in track(batches, name)]
    return torch.cat(vectors)[torch.cat(batches).argsort()]


def _mean_pooler(name: str) -> Callable[[Tensor], Tensor]:
    model = AutoModelForTextEncoding.from_pretrained(name, dtype=torch.float32).eval()
    model = quantize_dynamic(model, {torch.nn.Linear: per_channel_dynamic_qconfig})  # type: ignore[no-untyped-call]
    return lambda ids: model(input_ids=ids).last_hidden_state.mean(1)


def _answerer(name: str) -> Callable[[Tensor], Tensor]:
    dtype = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
    model = T5ForConditionalGeneration.from_pretrained(name, dtype=dtype)
    return lambda ids: model.decoder(
        torch.zeros_like(ids[:, :1]), encoder_hidden_states=model.encoder(ids).last_hidden_state
    ).last_hidden_state[:, 0]
