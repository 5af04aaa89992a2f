"""Results as text for people."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from linkwalk.runtime.terminal import printable
from linkwalk.types.results import Link, LinkedDocument

SHOWN_PARTS = 5


def columns(rows: Iterable[Sequence[str]], indent: str = "") -> list[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    )
    return [indent + "  ".join(row).rstrip() for row in padded]


def links_table(linked: LinkedDocument, heading: str) -> str:
    rows = [
        (one.text, one.label or "(no link)", f"{one.confidence:.2f}", one.uri or "")
        for one in linked.mentions
    ]
    lines = [printable(heading)] if heading else []
    for line, link in zip(columns(rows, "  " if heading else ""), linked.mentions, strict=True):
        lines += [line, *(f"      {printable(reason)}" for reason in _reasons(link))]
    return "\n".join(lines if rows else [*lines, "(no names)"])


def _reasons(link: Link) -> Iterable[str]:
    if why := link.explanation:
        yield f"path: {' > '.join(why.path)}"
        yield "score: " + ", ".join(
            f"{name} {value:+.2f}" for name, value in list(why.parts.items())[:SHOWN_PARTS]
        )
        if why.supported_by:
            yield "supported by: " + ", ".join(f"{one.label} {one.cosine:.2f}" for one in why.supported_by)
    for one in link.alternatives:
        yield f"or: {one.label}  {one.confidence:.2f}  {one.uri}"
