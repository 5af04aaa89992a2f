"""Finds names in text."""
