"""The closing summary of an import or an update."""

from collections.abc import Iterator, Sequence

from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.rules import read_rules, stored_rules, subject_of
from linkwalk.kb.neo4j.stored_model import has_model
from linkwalk.runtime.terminal import printable, warn
from linkwalk_loader.publishing.updating.stored import kept_updates
from linkwalk_loader.report import Report

SHOWN_REMOVALS = 50  # a preview shows them all
SHOWN_UNUSED = 20
_HOLDS = {
    "names": "proper names",
    "terms": "terms, which are found in any case and inflected",
    "mixed": "both proper names and terms",
    "places": "places",
}


def print_summary(
    database: Database, generation: Generation, report: Report, *, preview: bool = False
) -> None:
    """Print what the knowledge base now holds, and warn of what went wrong."""
    print("\n".join(_lines(generation, report, preview=preview)))
    for warning in (*report.warnings, *idle_rules(database, generation.kb)):
        warn(warning)


def own_work(database: Database, kb: str) -> str:
    """Count a knowledge base's rules, kept updates and stored ranking in words, or return nothing if it has none."""
    with database.transaction() as transaction:
        counts = {"rule": len(read_rules(transaction, kb)), "kept update": len(kept_updates(database, kb))}
    counts["stored ranking"] = has_model(database, kb)
    return " and ".join(
        f"{count:,} {what}{'s' if count > 1 else ''}" for what, count in counts.items() if count
    )


def _lines(generation: Generation, report: Report, *, preview: bool) -> Iterator[str]:
    if preview:
        yield f"Nothing was changed. After this update, knowledge base {generation.kb!r} would hold:"
    else:
        yield f"Knowledge base {generation.kb!r} is live: generation {generation.id}, revision {generation.revision}"
    for name in ("entities", "redirects", "disambiguations", "links", "anchors", "abstracts"):
        change = f" ({report.changes[name]:+,})" if report.changes[name] else ""
        yield f"{getattr(generation, name):>14,}  {name}{change}"
    yield f"{len(generation.types):>14,}  types"
    if report.holds:
        yield f"It holds {_HOLDS[report.holds]}, in the language {generation.language!r} (see --holds and --language)"
    yield from report.notes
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
    if report.unused:
        yield "Not used, except where a text is the name of one entity"
    for what, count in sorted(report.unused.items(), key=lambda entry: (entry[1] > 0, -entry[1]))[
        :SHOWN_UNUSED
    ]:
        yield f"{f'{count:,}' if count else '':>14}  {printable(what)}"
    if len(report.unused) > SHOWN_UNUSED:
        yield f"{'':>14}  and {len(report.unused) - SHOWN_UNUSED:,} rarer ones"


def idle_rules(database: Database, kb: str) -> list[str]:
    """Return a warning for each of the first few rules that do nothing."""
    warnings = stored_rules(database, kb)[1]
    if len(warnings) <= SHOWN_UNUSED:
        return warnings
    return [*warnings[:SHOWN_UNUSED], f"and {len(warnings) - SHOWN_UNUSED:,} more such rules"]


def named_rules(given: Sequence[Rule], stored: Sequence[Rule]) -> list[str]:
    """Return a line for each of the first few given rules that is now stored, with its entity's name."""
    subjects = set(map(subject_of, given))
    lines = []
    for rule in stored:
        if subject_of(rule) in subjects:
            entity = f"{rule.label} ({rule.entity})" if rule.entity else ""
            lines.append(f"  {rule.action} {' to '.join(filter(None, [rule.name, entity]))}")
    return lines[:SHOWN_REMOVALS]
