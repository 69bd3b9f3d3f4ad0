"""The joint completion and generation model of Saito et al. (2018)."""
