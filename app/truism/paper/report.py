"""Write the paper's tables and plots from our models, beside its own figures."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from truism.neural.generation import Query
from truism.paper.experiments import RUNS, Experiments, read_verbatim
from truism.paper.measures import RANKS, Curves, accuracy, curves, decoded
from truism.results import Evaluation

NAMES = {
    "dnn-avg": "DNN AVG",
    "dnn-lstm": "DNN LSTM",
    "completion-only": "Completion only",
    "generation-only": "Generation only",
    "no-relation": "Generation without the relation",
    "joint": "Joint",
    "augmented": "Joint + augmentation",
}
# The paper's Table 2: dev2, test and Ja-KB.
_PUBLISHED = {
    "dnn-avg": ("0.923", "0.929", "0.904"),
    "dnn-lstm": ("0.927", "0.936", "0.901"),
    "completion-only": ("0.927", "0.932", "0.907"),
    "joint": ("0.945", "0.947", "0.910"),
    "augmented": ("0.944", "0.954", "0.912"),
}
_PUBLISHED_HARD = {"dnn-avg": "0.66", "joint": "0.74", "augmented": "0.72"}
_GENERATORS = ("no-relation", "generation-only", "joint", "augmented")


def write_report(experiments: Experiments, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    generators = [("english", variant) for variant in _GENERATORS] + [("japanese", "joint")]
    found = {run: curves(experiments.model(*run), experiments.labels(run[0], "test")) for run in generators}
    _plot_recall(found).savefig(folder / "figure-2.png")
    _plot_new_phrases(found).savefig(folder / "figure-3.png")
    sections = [
        "# The completion paper's tables and figures",
        "`truism reproduce` wrote this page. Accuracy has its 95% interval, and its threshold from dev1.",
        "## Table 2: completion",
        _completion(experiments),
        "## Japanese",
        _japanese(experiments),
        "## Table 3: hard triples",
        "Accuracy on the judged sets, which stand in for the paper's own 100 triples.",
        _hard_triples(experiments),
        "## Figure 2: recall of the reference phrase",
        "![Recall in the top n](figure-2.png)",
        _recall(found),
        "## Figure 3: new phrases",
        "![New phrases in the top n, and their scores](figure-3.png)",
        "## Table 4: examples",
        _examples(experiments),
    ]
    (page := folder / "README.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    return page


def _measure(experiments: Experiments, language: str, variant: str, part: str) -> str:
    dev, test = (experiments.labels(language, name) for name in ("dev1", part))
    return _with_interval(accuracy(experiments.model(language, variant), dev, test))


def _completion(experiments: Experiments) -> str:
    measure = partial(_measure, experiments, "english")
    rows = (
        [NAMES[name], measure(name, "dev2"), dev2, measure(name, "test"), test]
        for name, (dev2, test, _) in _PUBLISHED.items()
    )
    return _table(["Model", "dev2", "Paper", "test", "Paper"], rows)


def _japanese(experiments: Experiments) -> str:
    rows = (
        [NAMES[name], _measure(experiments, "japanese", name, "test"), _PUBLISHED[name][2]]
        for name in sorted(RUNS["japanese"])
    )
    return _table(["Model", "test", "Paper, on Ja-KB"], rows)


def _hard_triples(experiments: Experiments) -> str:
    judged = {path.stem: read_verbatim(path) for path in sorted(experiments.data.glob("eval/judged-*.tsv"))}
    dev, rows = experiments.labels("english", "dev1"), []
    for name, published in _PUBLISHED_HARD.items():
        model = experiments.model("english", name)
        known = (
            [each for each in labels if each.triple.relation in model.language.relations]
            for labels in judged.values()
        )
        rows.append([NAMES[name], *(_with_interval(accuracy(model, dev, each)) for each in known), published])
    return _table(["Model", *judged, "Paper"], rows)


def _recall(found: dict[tuple[str, str], Curves]) -> str:
    rows = ([_run_name(*run), *(f"{share:.3f}" for share in each.recall)] for run, each in found.items())
    return _table(["Model", *(f"top {rank}" for rank in RANKS)], rows)


def _examples(experiments: Experiments) -> str:
    model = experiments.model("english", "joint")
    asked = [name for name in ("HasPrerequisite", "UsedFor") if model.knows_relation(name)]
    rows = (
        [
            f"{each.head}, {each.relation}, {each.tail}",
            f"{each.log_prob:.2f}",
            f"{each.score:.3f}",
            "phrase" if each.novel_phrase else "triple" if each.novel_triple else "",
        ]
        for found in decoded(model, [Query("play game", name, True) for name in asked])
        for each in found[:5]
    )
    return _table(["Triple", "Log-probability", "Score", "New"], rows)


def _plot_recall(found: dict[tuple[str, str], Curves]) -> Figure:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for run, each in found.items():
        axes.plot(RANKS, each.recall, "o-", label=_run_name(*run), markersize=4)
    axes.set(xlabel="n", ylabel="recall in the top n", ylim=(0, None))
    axes.legend()
    return figure


def _plot_new_phrases(found: dict[tuple[str, str], Curves]) -> Figure:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for language, counts in zip(RUNS, figure.subplots(1, len(RUNS)), strict=True):
        joint, scores = found[language, "joint"], counts.twinx()
        counts.plot(RANKS, joint.new_phrases, "o-", color="C0")
        scores.plot(RANKS, joint.new_phrase_scores, "o--", color="C1")
        counts.set(xlabel="n", title=language.title())
        counts.set_ylabel("new phrases in the top n", color="C0")
        scores.set_ylabel("their mean score", color="C1")
        scores.set_ylim(0, 1)
    return figure


def _run_name(language: str, variant: str) -> str:
    return NAMES[variant] + ", Japanese" * (language == "japanese")


def _with_interval(found: Evaluation) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(found.accuracy, *found.interval)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
