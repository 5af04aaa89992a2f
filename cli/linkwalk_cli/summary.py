"""The closing summary of an import or an update."""

from collections.abc import Iterator

from linkwalk.runtime.terminal import printable
from linkwalk.store.generation import Generation
from linkwalk_loader.report import Report

SHOWN_REMOVALS = 50  # a preview shows them all


def summary(generation: Generation, report: Report, *, preview: bool) -> Iterator[str]:
    if preview:
        yield f"Nothing was changed. After this update, knowledge base {generation.kb!r} would hold:"
    else:
        yield f"Knowledge base {generation.kb!r} is live: generation {generation.id}, revision {generation.revision}"
    for name in ("entities", "redirects", "disambiguations", "links", "anchors", "abstracts"):
        change = f" ({report.changes[name]:+,})" if report.changes[name] else ""
        yield f"{getattr(generation, name):>14,}  {name}{change}"
    yield f"{len(generation.types):>14,}  types"
    if report.removed:
        yield "Would remove" if preview else "Removed"
        shown = report.removed[: None if preview else SHOWN_REMOVALS]
        yield from (f"  {printable(line)}" for line in shown)
        if len(shown) < len(report.removed):
            yield f"  and {len(report.removed) - len(shown):,} more"
    if report.skipped:
        yield "Skipped"
    yield from (f"{count:>14,}  {printable(reason)}" for reason, count in report.skipped.most_common())
    yield from (f"  {printable(line)}" for line in report.broken)
