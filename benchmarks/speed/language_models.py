"""Peers: models on transformers, each in the precision that a short trial finds fastest here.

Fine-tuning would not change their speed, so they have had none.
"""

import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy

import torch
import transformers
from torch import nn
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer
from transformers.pytorch_utils import Conv1D

from truism.text.relations import RELATIONS, Triple

from .timing import seconds

_BATCH = 64

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Peer:
    def __init__(self, name: str, kind: type, *, relation_tokens: bool) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._model = kind.from_pretrained(name, dtype=torch.float32).requires_grad_(False)
        if relation_tokens:  # one token for a relation, as in COMET, keeps the input short
            self._tokenizer.add_tokens([f"<{relation}>" for relation in RELATIONS], special_tokens=True)
            self._model.resize_token_embeddings(len(self._tokenizer), mean_resizing=False)
        self._by_precision = _precisions(self._model)

    def tune(self, trial: Callable[[], object]) -> str:
        """Keep the precision in which the trial is fastest, and name it. Its first round warms each up."""
        times = {}
        for precision in self._by_precision:
            self.use(precision)
            times[precision] = min(seconds(trial) for _ in range(3))
        self.use(fastest := min(times, key=times.__getitem__))
        return fastest

    def use(self, precision: str) -> None:
        self._model = self._by_precision[precision]


class CrossEncoder(Peer):
    def __init__(self) -> None:
        super().__init__(
            "google-bert/bert-base-uncased", AutoModelForSequenceClassification, relation_tokens=True
        )

    def batches(self, triples: Sequence[Triple]) -> list[transformers.BatchEncoding]:
        """Sorted by length, so that there is hardly any padding."""
        texts = [f"{head} <{relation}> {tail}" for head, relation, tail in triples]
        tokens = sorted(self._tokenizer(texts).input_ids, key=len)
        return [
            self._tokenizer.pad({"input_ids": tokens[start : start + _BATCH]}, return_tensors="pt")
            for start in range(0, len(tokens), _BATCH)
        ]

    @torch.inference_mode()
    def score(self, batches: Sequence[transformers.BatchEncoding]) -> list[float]:
        return [each for batch in batches for each in self._model(**batch).logits.softmax(1)[:, 1].tolist()]


class Comet(Peer):
    def __init__(self) -> None:
        super().__init__("openai-community/gpt2", AutoModelForCausalLM, relation_tokens=True)

    def length(self, answers: Sequence[str]) -> int:
        """The steps that a beam needs to write these answers. The step that ends them is waived."""
        return max(map(len, self._tokenizer([f" {answer}" for answer in answers]).input_ids))

    @torch.inference_mode()
    def generate(self, fact: Triple, tokens: int) -> list[str]:
        prompt = self._tokenizer(f"{fact.head}<{fact.relation}>", return_tensors="pt")
        written = self._model.generate(
            **prompt, num_beams=10, num_return_sequences=10, min_new_tokens=tokens, max_new_tokens=tokens
        )
        return self._tokenizer.batch_decode(written[:, -tokens:])


class Chat(Peer):
    def __init__(self) -> None:
        super().__init__("HuggingFaceTB/SmolLM2-135M-Instruct", AutoModelForCausalLM, relation_tokens=False)

    @torch.inference_mode()
    def properties(self, noun: str, tokens: int = 40) -> str:
        messages = [
            {"role": "system", "content": "Be brief."},  # in place of a longer default
            {"role": "user", "content": f"List adjectives for a typical {noun}."},
        ]
        prompt = self._tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        written = self._model.generate(
            **prompt, do_sample=False, min_new_tokens=tokens, max_new_tokens=tokens
        )
        return self._tokenizer.decode(written[0, -tokens:])


def _precisions(model: nn.Module) -> dict[str, nn.Module]:
    # GPT-2 spells its linear layers as Conv1D, which quantisation would pass over.
    for name, layer in list(model.named_modules()):
        if isinstance(layer, Conv1D):
            linear = nn.Linear(*layer.weight.shape, device="meta")
            linear.load_state_dict({"weight": layer.weight.T.contiguous(), "bias": layer.bias}, assign=True)
            model.set_submodule(name, linear)
    with warnings.catch_warnings(action="ignore"):  # it is deprecated in favour of another package
        int8 = torch.ao.quantization.quantize_dynamic(model, {nn.Linear})
    return {"fp32": model, "bf16": deepcopy(model).bfloat16(), "int8": int8}
