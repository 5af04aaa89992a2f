"""Section 5.3's figures. As in the paper, a mention whose gold entity the graph lacks is not counted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import tee
from statistics import fmean

from linkwalk.files.gold import Gold
from linkwalk.files.nif import NO_ENTITY
from linkwalk.kb.kinds import KB_KINDS
from linkwalk.linker.linker import Linker
from linkwalk.training.spans import core, is_judged
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import Entity, Failure, Link, LinkedDocument

STRAY_SHARE = 0.02  # of gold mentions in lower case, up to which the gold is still one of names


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
    """A link beside the gold's answer. `wanted` is the gold entity's URI, or None for a name with no entity."""

    link: Link
    wanted: str | None
    among_candidates: bool = False

    @property
    def right(self) -> bool:
        """Whether the link is the wanted one."""
        return self.link.uri == self.wanted


def wanted_entities(
    entities: Callable[[Sequence[str]], list[Entity | None]], gold: Gold
) -> dict[int, frozenset[str]]:
    """Return each mention's right URIs by its place, with redirects followed.

    Those that cannot be judged are left out.
    """
    uris = [uri for uris in gold.uris for uri in uris]
    entity_of = {uri: entity.uri for uri, entity in zip(uris, entities(uris), strict=True) if entity}
    known = (frozenset(entity_of[uri] for uri in uris if uri in entity_of) for uris in gold.uris)
    return {
        place: found
        for place, found in enumerate(known)
        if found or all(uri.startswith(NO_ENTITY) for uri in gold.uris[place])
    }


def evaluate(linker: Linker, golds: Iterable[Gold], options: Options) -> Figures:
    """Link the gold's own mentions, and score them."""
    documents, results = [], []
    for gold, result in _linked(linker, golds, lambda gold: gold.document, options):
        results.append(result)
        judged = []
        for place, wanted in wanted_entities(linker.entities, gold).items():
            link = result.mentions[place]
            if link.uri in wanted:
                judged.append(Judged(link, link.uri, among_candidates=True))
            else:
                offered = (
                    {candidate.uri for candidate in linker.candidates(link.text, options)}
                    if wanted
                    else set()
                )
                judged.append(Judged(link, min(wanted, default=None), not offered.isdisjoint(wanted)))
        documents.append(judged)
    return figures_of(documents, results)


def plain(document: Document, recase: Callable[[str], str] = str) -> Document:
    """Return a document without its mentions, so that they are looked for."""
    return Document(recase(document.text), context=document.context)


def _linked(
    linker: Linker, golds: Iterable[Gold], document_of: Callable[[Gold], Document], options: Options
) -> Iterator[tuple[Gold, LinkedDocument]]:
    waiting, ahead = tee(golds)
    for result, gold in zip(linker.link_many(map(document_of, ahead), options), waiting, strict=True):
        if isinstance(result, Failure):
            raise InvalidInput(result.error)
        yield gold, result


def figures_of(documents: Sequence[Sequence[Judged]], results: Sequence[LinkedDocument]) -> Figures:
    """Return the figures of some judged documents, and the times of their results."""
    in_kb = [
        found
        for document in documents
        if (found := [judgement for judgement in document if judgement.wanted])
    ]
    bags = [
        (
            {judgement.wanted for judgement in judgements},
            {judgement.link.uri for judgement in judgements} - {None},
        )
        for judgements in in_kb
    ]
    shared = sum(len(wanted & given) for wanted, given in bags)
    wanted, given = (sum(len(pair[side]) for pair in bags) for side in (0, 1))
    mentions = [judgement for judgements in in_kb for judgement in judgements]
    everything = [judgement for document in documents for judgement in document]
    spent: Counter[str] = Counter()
    for result in results:
        spent.update(result.timings)
    return Figures(
        documents=len(documents),
        mentions=len(mentions),
        micro_accuracy=_per_cent(sum(mention.right for mention in mentions), len(mentions)),
        macro_accuracy=_per_cent(
            sum(fmean(judgement.right for judgement in judgements) for judgements in in_kb), len(in_kb)
        ),
        precision=_per_cent(shared, given),
        recall=_per_cent(shared, wanted),
        f1=_per_cent(2 * shared, wanted + given),
        candidate_recall=_per_cent(sum(mention.among_candidates for mention in mentions), len(mentions)),
        accuracy_nil=_per_cent(sum(judgement.right for judgement in everything), len(everything)),
        calibration=_calibration_error([judgement for judgement in everything if judgement.link.uri]),
        milliseconds={stage: 1000 * seconds / len(results) for stage, seconds in spent.items()},
    )


def end_to_end(
    linker: Linker, golds: Iterable[Gold], options: Options, recase: Callable[[str], str] = str
) -> dict[str, float | None]:
    """Score detection and linking together. `recase` changes the text that is linked, and not its length."""
    tally = PlainTextTally()
    for gold, result in _linked(linker, golds, lambda gold: plain(gold.document, recase), options):
        if unplaced := [mention.text for mention in gold.mentions if mention.start is None]:
            raise InvalidInput(
                f"the gold mention {unplaced[0][:80]!r} has no start and end, which scoring plain text needs"
            )
        tally.add(gold, wanted_entities(linker.entities, gold), result.mentions)
    return tally.figures(KB_KINDS[linker.describe().holds].has_terms)


@dataclass
class PlainTextTally:
    """Counts links that were found in plain text. One is right if its span and its entity both are."""

    judged: list[Judged] = field(default_factory=list)
    uncapitalised: list[Judged] = field(default_factory=list)
    wanted: int = 0
    wanted_in_lower_case: int = 0

    def add(self, gold: Gold, entities: Mapping[int, frozenset[str]], links: Iterable[Link]) -> None:
        """Judge one document's links. `entities` has the right URIs of each gold mention that can be judged."""
        text = gold.document.text
        spans = [(mention.start or 0, mention.end or 0) for mention in gold.mentions]
        expected: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
        for place, uris in entities.items():
            if uris:
                expected[core(text, *spans[place])].update(uris)
                self.wanted_in_lower_case += not _has_capital(gold.mentions[place].text)
        self.wanted += len(expected)
        unknown = [span for place, span in enumerate(spans) if place not in entities]
        gold = replace(gold, unscored=[*gold.unscored, *unknown])
        for link in links:
            span = link.start or 0, link.end or 0
            wanted = expected.get(core(text, *span))
            if link.uri and wanted:
                self.judged.append(Judged(link, link.uri if link.uri in wanted else min(wanted)))
            elif link.uri and is_judged(gold, *span):
                wrong = self.judged if _has_capital(text[slice(*span)]) else self.uncapitalised
                wrong.append(Judged(link, None))

    def figures(self, in_lower_case: bool) -> dict[str, float | None]:
        """Gold that links only capitalised names says nothing of other words, unless the knowledge base holds terms."""
        counts_all = self.wanted_in_lower_case > STRAY_SHARE * self.wanted or in_lower_case
        judged = self.judged + self.uncapitalised if counts_all else self.judged
        right = sum(judgement.right for judgement in judged)
        return {
            "precision": _per_cent(right, len(judged)),
            "recall": _per_cent(right, self.wanted),
            "f1": _per_cent(2 * right, len(judged) + self.wanted),
            "calibration": _calibration_error(judged),
        }


def _has_capital(text: str) -> bool:
    return text != text.lower()


def _calibration_error(linked: Sequence[Judged]) -> float | None:
    """Return the expected calibration error, over ten bins of confidence."""
    gaps: dict[int, float] = defaultdict(float)
    for judgement in linked:
        gaps[min(int(judgement.link.confidence * 10), 9)] += judgement.link.confidence - judgement.right
    return _per_cent(sum(map(abs, gaps.values())), len(linked))


def _per_cent(part: float, whole: int) -> float | None:
    return 100 * part / whole if whole else None
