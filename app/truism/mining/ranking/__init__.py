"""Fuse the corpora and the joint model into one ranked list."""
