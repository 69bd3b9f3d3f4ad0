"""Self-hosted commonsense: what a thing is like, and whether a statement is plausible."""
