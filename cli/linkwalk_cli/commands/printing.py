"""Results as text for people."""

from collections.abc import Iterable, Sequence
from math import ceil

from rich.cells import cell_len

from linkwalk.runtime.terminal import printable
from linkwalk_client.results import Link, LinkedDocument

BAR_POINTS = 1.0  # of score, for each mark of a bar
LONGEST_BAR = 12


def columns(rows: Iterable[Sequence[str]], indent: str = "") -> list[str]:
    """Return rows as lines whose cells are aligned."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    )
    return [indent + "  ".join(row).rstrip() for row in padded]


def links_table(linked: LinkedDocument, heading: str) -> str:
    """Return a document's links as a table for a terminal."""
    rows = [
        (mention.text, mention.label or "(no link)", f"{mention.confidence:.2f}", mention.uri or "")
        for mention in linked.mentions
    ]
    lines = [printable(heading)] if heading else []
    for line, link in zip(columns(rows, "  " if heading else ""), linked.mentions, strict=True):
        lines += [line, *(f"      {printable(reason)}" for reason in _reasons(link))]
    return "\n".join(lines if rows else [*lines, "(no names)"])


def _reasons(link: Link) -> Iterable[str]:
    if link.types or link.description:
        yield " ".join(filter(None, (f"[{', '.join(link.types)}]" if link.types else "", link.description)))
    if why := link.explanation:
        if why.note:
            yield why.note
        if why.path:
            yield f"path: {' > '.join(why.path)}"
        for reason, value in why.reasons.items():
            bar = ("+" if value > 0 else "-") * min(ceil(abs(value) / BAR_POINTS), LONGEST_BAR)
            yield f"{reason:28}{value:+6.2f}  {bar}"
        yield from why.evidence
        if why.supported_by:
            yield "in the graph: " + "; ".join(support.evidence for support in why.supported_by)
    for alternative in link.alternatives:
        yield f"or: {alternative.label}  {alternative.confidence:.2f}  {alternative.uri}"
