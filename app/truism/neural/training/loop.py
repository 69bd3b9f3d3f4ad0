"""Train and calibrate a joint model. A killed run resumes at its last epoch."""

import hashlib
from collections import Counter
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track

from truism.neural import storage
from truism.neural.layers import HAS_BFLOAT16
from truism.neural.model import JointModel
from truism.neural.network import Network
from truism.neural.novelty import Seen
from truism.neural.training.batches import Table
from truism.neural.training.calibration import calibrate
from truism.neural.training.examples import Dataset
from truism.neural.training.loss import joint_loss
from truism.neural.training.recipe import Recipe
from truism.neural.vectors import WordVectors

_WARM_UP = 0.04  # of all steps
console = Console(stderr=True, markup=False, highlight=False)


def fit(
    recipe: Recipe, dataset: Dataset, vectors: WordVectors, base: JointModel | None, checkpoint: Path
) -> JointModel:
    """Start from `base` if there is one. The last checkpoint stays, for the caller to remove."""
    run = hashlib.sha256(repr((recipe, dataset.examples, vectors.version)).encode()).hexdigest()
    torch.manual_seed(recipe.seed)
    with torch.device(device := "cuda" if torch.cuda.is_available() else "cpu"):
        table = Table(dataset, vectors, base)
        sizes = len(dataset.language.relations), len(table.voices)
        network = Network(vectors.to(device), table.output_rows, *sizes, recipe.shape)
        network.decoder.bias.data = (table.output_counts / table.output_counts.sum()).log()
        if base:
            _inherit(network, base.network)
        optimizer = torch.optim.AdamW(
            network.parameters(), weight_decay=recipe.weight_decay, betas=(0.9, 0.98), fused=True
        )
        for epoch in range(_resume(checkpoint, run, network, optimizer), recipe.epochs):
            _train_epoch(epoch, network, optimizer, table, recipe)
            _checkpoint(checkpoint, run, epoch + 1, network, optimizer)

    # Calibrate the weights as they will be stored and served: in int8, on the CPU.
    served = Network(vectors, table.output_rows.cpu(), *sizes, recipe.shape)
    served.load_state_dict(storage.expand(storage.compress(network.state_dict())))
    voices, seen = table.voices_by_relation(), Seen.of(dataset.stated)
    if base:
        voices |= {name: sorted({*said, *voices[name]}) for name, said in base.voices_by_relation.items()}
    model = JointModel(served, dataset.language, table.voices, voices, seen | base.seen if base else seen)
    model.calibration = base.calibration if base else model.calibration
    calibrate(model, list(dataset.held_back.values()))
    return model


def _inherit(network: Network, base: Network) -> None:
    """New words, relations and voices come after the base's, so its weights fill each tensor's corner."""
    weights = network.state_dict()
    for name, inherited in base.state_dict().items():
        weights[name][tuple(map(slice, inherited.shape))] = inherited.to(weights[name].device)


def _train_epoch(
    epoch: int, network: Network, optimizer: torch.optim.Optimizer, table: Table, recipe: Recipe
) -> None:
    torch.manual_seed(recipe.seed * 1000 + epoch)
    batches = table.draw(recipe.batch)
    totals: Counter[str] = Counter()
    title = f"Epoch {epoch + 1} of {recipe.epochs}"
    for step, batch in enumerate(track(batches, title, console=console, transient=True), 1):
        done = (epoch + step / len(batches)) / recipe.epochs
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(done / _WARM_UP, 1.01 - done)
        with torch.autocast("cpu", enabled=batch.heads.is_cpu and HAS_BFLOAT16):
            losses = joint_loss(network, table, batch, recipe)
        optimizer.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        optimizer.step()
        totals.update({name: loss.item() / len(batches) for name, loss in losses.items()})
    console.print(f"{title}: " + ", ".join(f"{name} {loss:.3f}" for name, loss in totals.items()))


def _checkpoint(
    path: Path, run: str, epochs: int, network: Network, optimizer: torch.optim.Optimizer
) -> None:
    moments = {
        f"{name}/{key}": moment
        for name, parameter in network.named_parameters()
        for key, moment in optimizer.state[parameter].items()
    }
    storage.save(path, network.state_dict() | moments, {"run": run, "epochs": epochs})


def _resume(path: Path, run: str, network: Network, optimizer: torch.optim.Optimizer) -> int:
    """Load the checkpoint if this same run wrote it, and say how many epochs are done."""
    if not path.exists():
        return 0
    tensors, facts = storage.load(path)
    if facts["run"] != run:
        return 0
    network.load_state_dict({name: tensors.pop(name) for name in network.state_dict()})
    for key, moment in tensors.items():
        name, kind = key.split("/")
        optimizer.state[network.get_parameter(name)][kind] = moment.to(network.sides.device, copy=True)
    return int(facts["epochs"])
