"""Lucene indexes of corpora: counts for each noun, and positional text."""

from truism.index.reader import Index

__all__ = ["Index"]
