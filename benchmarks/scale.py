"""The CPU time and peak memory of builds, for a tenth of a corpus and for all of it.

python benchmarks/scale.py DATA/wikipedia SCRATCH
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from shutil import rmtree

import duckdb
import orjson
import psutil
import typer

from truism.corpus.documents import read_wikipedia_folder as articles
from truism.index import lucene
from truism.text.sentences import split_sentences, tokenize

FIVE_GRAMS = 20_000_000


def write_five_grams(corpus: Path, out: Path) -> None:
    """Count the 5-grams of the first articles, and write them as Web 1T does: sorted, with no cut-off."""
    sentences = (each for article in articles(corpus) for each in split_sentences(article.text))
    lines = (["<S>", *tokenize(sentence), "</S>"] for sentence in sentences)
    grams = (" ".join(line[start : start + 5]) + "\n" for line in lines for start in range(len(line) - 4))
    with out.with_suffix(".raw").open("w") as raw:
        raw.writelines(islice(grams, int(FIVE_GRAMS * 1.2)))
    with duckdb.connect(config={"memory_limit": "3GB", "temp_directory": f"{out}.tmp"}) as db:
        rows = db.read_csv(raw.name, sep="\t", quotechar="", header=False, columns={"gram": "VARCHAR"})
        rows.aggregate("gram, count(*)").order("gram").write_csv(
            str(out), sep="\t", quotechar="", header=False
        )
    Path(raw.name).unlink()


def measure(name: str, kind: str, corpus: Path, megabytes: float, index: Path) -> None:
    """Build with two workers. Memory is the sum over the command's processes, sampled five times a second."""
    rmtree(index, ignore_errors=True)
    before, peak = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), 0
    command = [
        sys.executable,
        "-m",
        "truism",
        "index",
        "build",
        kind,
        corpus,
        "--index",
        index,
        "--workers",
        "2",
    ]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as build:
        while build.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(each.memory_info().rss for each in [build, *build.children(recursive=True)])
                )
            time.sleep(0.2)
    if build.returncode:
        sys.exit(build.returncode)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    disk = sum(path.stat().st_size for path in index.rglob("*")) / 1e6
    row = f"{megabytes:.0f} | {seconds:.0f} | {seconds / megabytes:.2f} | {peak / 1e9:.1f} | {disk:.0f}"
    print(f"| {name} | {row} |", flush=True)


def stock_lucene(corpus: Path, index: Path) -> float:
    """The CPU seconds that one process needs only to add the sentences, stored, to a Lucene index."""
    rmtree(index, ignore_errors=True)
    sentences = [each for article in articles(corpus) for each in split_sentences(article.text)]
    start = time.process_time()
    with lucene._writer(index) as writer:
        field = lucene._class("document.TextField")("text", "", lucene._class("document.Field$Store").YES)
        document = lucene._document(field)
        for sentence in sentences:
            field.setStringValue(sentence)
            writer.addDocument(document)
    return time.process_time() - start


def main(corpus: Path, scratch: Path) -> None:
    """SCRATCH needs 5 GB, and keeps the indexes."""
    scratch.mkdir(parents=True, exist_ok=True)
    print("| Input | MB | CPU s | CPU s per MB | Peak GB | Index MB |\n|---|---|---|---|---|---|")
    with (tenth := scratch / "tenth.jsonl").open("wb") as file:
        file.writelines(
            orjson.dumps(each._asdict()) + b"\n" for each in islice(articles(corpus), 0, None, 10)
        )
    for name, path in {"a tenth": tenth, "all": corpus}.items():
        megabytes = sum(len(article.text.encode()) for article in articles(path)) / 1e6
        measure(f"Wikipedia, {name}", "wikipedia", path, megabytes, scratch / f"wikipedia-{name.split()[-1]}")

    write_five_grams(corpus, counted := scratch / "counted.tsv")
    for step in (10, 1):
        with counted.open("rb") as rows, (path := scratch / "5gm.tsv").open("wb") as file:
            file.writelines(islice(rows, 0, FIVE_GRAMS, step))
        with path.open("rb") as file:
            name = f"{sum(1 for _ in file):,} 5-grams"
        measure(name, "ngrams", path, path.stat().st_size / 1e6, scratch / f"ngrams-{step}")
    print(f"\nStock Lucene, a tenth of Wikipedia: {stock_lucene(tenth, scratch / 'stock'):.0f} CPU s")


if __name__ == "__main__":
    typer.run(main)
