"""Section 5.3's figures. As in the paper, a mention whose gold entity the graph lacks is not counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from linkwalk.formats.nif import NO_ENTITY
from linkwalk.formats.reading import Gold
from linkwalk.linking.linker import Linker
from linkwalk.types.documents import Mention
from linkwalk.types.options import Options
from linkwalk.types.results import Link, LinkedDocument


@dataclass(frozen=True)
class Figures:
    """Shares in per cent, None where there is nothing to count. `milliseconds` are per document, by stage."""

    documents: int
    mentions: int
    micro_accuracy: float | None
    macro_accuracy: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    candidate_recall: float | None
    accuracy_nil: float | None
    calibration: float | None
    milliseconds: dict[str, float]


@dataclass(frozen=True)
class Judged:
    """`wanted` is the gold entity's URI, or None for a name with no entity."""

    link: Link
    wanted: str | None
    among_candidates: bool = False

    @property
    def right(self) -> bool:
        return self.link.uri == self.wanted


def wanted_entities(linker: Linker, gold: Gold) -> dict[int, str | None]:
    """By the mention's place, with redirects followed. Mentions that cannot be judged are left out."""
    uris = [uri for its in gold.uris for uri in its]
    entity_of = {uri: entity.uri for uri, entity in zip(uris, linker.entities(uris), strict=True) if entity}
    wanted: dict[int, str | None] = {}
    for place, its in enumerate(gold.uris):
        known = [entity_of[uri] for uri in its if uri in entity_of]
        if known or all(uri.startswith(NO_ENTITY) for uri in its):
            wanted[place] = known[0] if known else None
    return wanted


def evaluate(linker: Linker, golds: Iterable[Gold], options: Options) -> Figures:
    documents, results = [], []
    for gold in golds:
        results.append(linker.link(gold.document, options))
        links, wanted = results[-1].mentions, wanted_entities(linker, gold)
        offered = {
            text: {candidate.uri for candidate in linker.candidates(text, options)}
            for text in {
                links[place].text for place, uri in wanted.items() if uri and uri != links[place].uri
            }
        }
        documents.append(
            [
                Judged(
                    links[place], uri, uri == links[place].uri or uri in offered.get(links[place].text, ())
                )
                for place, uri in wanted.items()
            ]
        )
    return figures_of(documents, results)


def figures_of(documents: Sequence[Sequence[Judged]], results: Sequence[LinkedDocument]) -> Figures:
    in_kb = [found for document in documents if (found := [one for one in document if one.wanted])]
    bags = [({one.wanted for one in its}, {one.link.uri for one in its} - {None}) for its in in_kb]
    shared = sum(len(wanted & given) for wanted, given in bags)
    wanted, given = (sum(len(pair[side]) for pair in bags) for side in (0, 1))
    mentions = [one for its in in_kb for one in its]
    everything = [one for document in documents for one in document]
    spent: Counter[str] = Counter()
    for result in results:
        spent.update(result.timings)
    return Figures(
        documents=len(documents),
        mentions=len(mentions),
        micro_accuracy=_per_cent(sum(one.right for one in mentions), len(mentions)),
        macro_accuracy=_per_cent(sum(fmean(one.right for one in its) for its in in_kb), len(in_kb)),
        precision=_per_cent(shared, given),
        recall=_per_cent(shared, wanted),
        f1=_per_cent(2 * shared, wanted + given),
        candidate_recall=_per_cent(sum(one.among_candidates for one in mentions), len(mentions)),
        accuracy_nil=_per_cent(sum(one.right for one in everything), len(everything)),
        calibration=_calibration_error([one for one in everything if one.link.uri]),
        milliseconds={stage: 1000 * seconds / len(results) for stage, seconds in spent.items()},
    )


def end_to_end(linker: Linker, golds: Iterable[Gold], options: Options) -> dict[str, float | None]:
    """From the text alone. A link is right if its span and its entity both are."""
    right = given = wanted = 0
    for gold in golds:
        judged = wanted_entities(linker, gold)
        spans = [(one.start, one.end) for one in gold.document.mentions or () if isinstance(one, Mention)]
        expected = {(*spans[place], uri) for place, uri in judged.items() if uri}
        unknown = {span for place, span in enumerate(spans) if place not in judged}
        links = linker.link(replace(gold.document, mentions=None), options).mentions
        found = {
            (link.start, link.end, link.uri)
            for link in links
            if link.uri and (link.start, link.end) not in unknown
        }
        right, given, wanted = right + len(found & expected), given + len(found), wanted + len(expected)
    return {
        "precision": _per_cent(right, given),
        "recall": _per_cent(right, wanted),
        "f1": _per_cent(2 * right, given + wanted),
    }


def _calibration_error(linked: Sequence[Judged]) -> float | None:
    """The expected calibration error, over ten bins of confidence."""
    gaps: dict[int, float] = defaultdict(float)
    for one in linked:
        gaps[min(int(one.link.confidence * 10), 9)] += one.link.confidence - one.right
    return _per_cent(sum(map(abs, gaps.values())), len(linked))


def _per_cent(part: float, whole: int) -> float | None:
    return 100 * part / whole if whole else None
