"""Fitting and evaluation on gold documents."""
