"""Draws docs/growth.png from the tables of docs/speed.md, so that the two cannot disagree."""

import re
from itertools import takewhile
from pathlib import Path

from matplotlib import pyplot
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

DOCS = Path(__file__).parent.parent / "docs"
CORNERS = ("Lookup, ms a name", "Linking, ms", "Import, s")  # the first cell of each table


def table(corner):
    lines = (DOCS / "speed.md").read_text(encoding="utf-8").splitlines()
    start = next(number for number, line in enumerate(lines) if line.startswith(f"| {corner} |"))
    header, _, *rows = (line.strip("| ").split(" | ") for line in takewhile(bool, lines[start:]))
    return header[1:], {row[0].strip("`"): list(map(number_in, row[1:])) for row in rows}


def number_in(cell):
    return float(re.search(r"[\d.]+", cell.replace(",", ""))[0])


def main():
    figure, panels = pyplot.subplots(1, len(CORNERS), figsize=(11, 3.4), layout="constrained")
    for panel, corner in zip(panels, CORNERS, strict=True):
        titles, rows = table(corner)
        sizes = list(map(number_in, titles))
        for name, values in rows.items():
            panel.loglog(sizes, values, marker="o", label=name)
        panel.set_xticks(sizes, [title.partition(" ")[0] for title in titles])
        panel.set(title=corner, xlabel=titles[0].partition(" ")[2])
        panel.xaxis.set_minor_formatter(NullFormatter())
        panel.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        panel.yaxis.set_minor_formatter(NullFormatter())
        panel.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        panel.legend()
    figure.savefig(DOCS / "growth.png", dpi=90)


if __name__ == "__main__":
    main()
