"""English words, phrases and relation names."""
