"""Finds the rows of one list that mean the same thing: pick pairs, weigh them, group them, and say why."""
