"""Reproduce the experiments of Saito, Nishida, Asano and Tomita (2018)."""
