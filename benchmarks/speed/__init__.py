"""Truism's speed beside the usual ways to do each job, and through each of its interfaces.

    python -m benchmarks.speed DATA SCRATCH [--only NAME...] [--quick] [--threads N]

It needs the bench extra, wrk, and Hugging Face for three models. The first run builds its indexes in SCRATCH,
and later ones reuse them: empty it when the corpus or the patterns change.
"""
