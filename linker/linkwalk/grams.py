"""Character n-grams of normalised names, as the full-text index holds them."""


def grams(name: str, size: int) -> list[str]:
    """Underscores mark the ends and the spaces, so that even a one-letter name has grams."""
    padded = f"_{name.replace(' ', '_')}_"
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]


def indexed_grams(name: str) -> str:
    """The `grams` property. Neo4j has no n-gram analyzer, so a whitespace analyzer reads this instead."""
    return " ".join(grams(name, 2) + grams(name, 3))
