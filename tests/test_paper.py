"""`truism reproduce`, from start to end on a miniature of its data."""

import json

NOUNS = [
    "ice",
    "snow",
    "fire",
    "lava",
    "honey",
    "sugar",
    "play game",
    "stone",
    "wood",
    "rain",
    "salt",
    "sand",
]


def test_every_model_is_trained_once_and_reported(cli, tmp_path):
    def rows(relations, label, shift):
        pairs = zip(NOUNS, NOUNS[shift:] + NOUNS[:shift], strict=True)
        return "".join(f"{name}\t{head}\t{tail}\t{label}\n" for head, tail in pairs for name in relations)

    true, false = rows(["UsedFor", "IsA"], 1, 1), rows(["UsedFor"], 0, 5)
    files = {f"conceptnet/cn100k/{part}.txt": true + false for part in ("dev1", "dev2", "test")} | {
        "conceptnet/cn100k/train100k.txt": true,
        "conceptnet/japanese.tsv": true.replace("ice", "氷"),
        "eval/judged-some.tsv": true + false,
        "wikipedia/articles.jsonl": json.dumps({"title": "Things", "text": " ".join(NOUNS * 9)}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    def reproduce():
        done = cli("reproduce", "--data", tmp_path, "--out", tmp_path / "out", "--epochs", 1)
        assert done.returncode == 0, done.stderr
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/*/model.safetensors")}

    models = reproduce()
    assert len(models) == 9
    assert reproduce() == models
    report = (tmp_path / "out/README.md").read_text(encoding="utf-8")
    assert all(name in report for name in ("| DNN LSTM | 0.", "| Joint + augmentation | 0.", "judged-some"))
    assert {path.name for path in tmp_path.glob("out/*.png")} == {"figure-2.png", "figure-3.png"}
