"""Markdown tables."""

from collections.abc import Iterable, Sequence

Row = Sequence[str]
TIMES = "\N{MULTIPLICATION SIGN}"


def print_table(columns: Row, rows: Iterable[Row], note: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print(f"\n{note}", flush=True)


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):,.10g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 0.9995 else f"{figure(seconds * 1000)} ms"
