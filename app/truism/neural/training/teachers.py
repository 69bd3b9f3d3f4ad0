"""Ask large pretrained encoders what they know of each word."""

from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
from transformers import AutoModelForTextEncoding, AutoTokenizer

# Each encoder, with the wording that drew the most from it.
TEACHERS = {
    "sentence-transformers/sentence-t5-base": "a {}.",
    "intfloat/e5-large-v2": "{}",
}
_BATCH = 64


def teacher_vectors(name: str, words: list[str], cache: Path) -> Tensor:
    """Give one vector a word. `cache` keeps them, so that a later run encodes only new words."""
    file = cache / f"{name.replace('/', '--')}.npz"
    known: dict[str, np.ndarray] = {}
    if file.exists():
        with np.load(file) as stored:
            known = dict(zip(stored["words"].tolist(), stored["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        vectors = encode(name, [TEACHERS.get(name, "{}").format(word) for word in missing])
        known |= zip(missing, vectors.half().numpy(), strict=True)
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(file, words=list(known), vectors=np.stack(list(known.values())))
    return torch.from_numpy(np.stack([known[word] for word in words])).float()


@torch.no_grad()
def encode(name: str, texts: list[str]) -> Tensor:
    """Mean-pool each text, in batches of equal length so that nothing is padded."""
    model = AutoModelForTextEncoding.from_pretrained(name, dtype=torch.float32).eval()
    model = quantize_dynamic(model, {torch.nn.Linear: per_channel_dynamic_qconfig})  # type: ignore[no-untyped-call]
    pieces = AutoTokenizer.from_pretrained(name)(texts)["input_ids"]
    lengths = torch.tensor([len(ids) for ids in pieces])
    batches = [rows for n in set(lengths.tolist()) for rows in (lengths == n).nonzero()[:, 0].split(_BATCH)]
    vectors = torch.empty(len(texts), model.config.hidden_size)
    for rows in track(batches, name):
        states = model(input_ids=torch.tensor([pieces[row] for row in rows])).last_hidden_state
        vectors[rows] = states.mean(1)
    return vectors
