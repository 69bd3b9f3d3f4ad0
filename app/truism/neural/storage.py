"""Versioned safetensors files, written whole or not at all."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from truism.errors import DataError

FORMAT = 2
Tensors = dict[str, Tensor]


def save(path: Path, tensors: Tensors, facts: dict[str, Any]) -> None:
    """Store tensors with JSON `facts`, and a checksum that also serves as the file's version."""
    packed = torch.frombuffer(bytearray(zlib.compress(json.dumps(facts).encode())), dtype=torch.uint8)
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    tensors["facts"] = packed
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, {"format": str(FORMAT), "checksum": _checksum(tensors)})
    partial.chmod(0o644)
    partial.replace(path)


def load(path: Path) -> tuple[Tensors, dict[str, Any]]:
    with _opened(path) as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if file.metadata()["checksum"] != _checksum(tensors):
            raise SafetensorError("wrong checksum")
    return tensors, json.loads(zlib.decompress(tensors.pop("facts").numpy().tobytes()))


def version(path: Path) -> str:
    with _opened(path) as file:
        return str(file.metadata()["checksum"])


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "pt") as file:
            if (found := (file.metadata() or {})["format"]) not in map(str, range(1, FORMAT + 1)):
                raise DataError(f"{path} has format {found}, not {FORMAT} or earlier: upgrade Truism")
            yield file
    except (OSError, SafetensorError, KeyError) as error:
        raise DataError(f"{path} is missing or damaged ({error}): reinstall it or train it again") from None


def _checksum(tensors: Tensors) -> str:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].reshape(-1).view(torch.uint8).numpy().data, total)
    return f"{total:08x}"


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Give int8 values, and a column of each row's scale."""
    scales = matrix.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
    return (matrix / scales).round().to(torch.int8), scales


def compress(weights: Tensors) -> Tensors:
    stored = dict(weights)
    for name, matrix in weights.items():
        if matrix.dim() == 2 and len(matrix) > 1:
            stored[name], stored[f"{name}:scale"] = quantize(matrix)
    return stored


def expand(stored: Tensors) -> Tensors:
    return {
        name: tensor * stored[f"{name}:scale"] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(":scale")
    }
