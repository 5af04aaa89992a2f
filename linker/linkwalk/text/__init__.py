"""Normalisation, grams, tokens and word forms, for the linker and the matcher alike."""
