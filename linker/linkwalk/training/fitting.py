"""`linkwalk fit`: refits each part of a model, and keeps only those that do no worse on held-out documents."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.models.ranking import Model
from linkwalk.runtime.blas import one_blas_thread
from linkwalk.training.checking import Checked, check
from linkwalk.training.detection import fit_selection, fit_spans
from linkwalk.training.examples import Example, Examples, examples_of
from linkwalk.training.ranking import fit_confidence, fit_scores
from linkwalk_client.errors import InvalidInput

HELD_OUT_EVERY = 4  # one document in so many is held out
RANKING, CONFIDENCE, DETECTION = "ranking", "confidence", "detection"
PLAIN_TEXT_NOISE = 1.0  # points that a figure may fall by, where it is not the one that a part is fitted for

Tracker = Callable[[Iterable[Example], int], Iterable[Example]]


@dataclass(frozen=True)
class Refit:
    """A model that was fitted on a user's gold, with its figures.

    `before` and `after` are measured on the held-out documents. `refused` says why a part kept its old weights.
    """

    model: Model
    held_out: int
    before: Checked
    after: Checked
    refitted: Sequence[str]
    refused: dict[str, str]


@one_blas_thread()
def fit(
    kb: KnowledgeBase,
    start: Model,
    golds: Sequence[Gold],
    *,
    detection: bool | None = None,
    track: Tracker = lambda examples, count: examples,
) -> Refit:
    """Choose the parts on held-out documents, and then fit those parts on all of the gold.

    `detection` is True if the gold marks every mention, and False to leave detection alone. With None it is refitted
    only if it then finds no fewer mentions, since gold that marks only some names teaches it to miss the others.
    """
    if len(golds) < 2:
        raise InvalidInput(
            "fitting holds documents out to check itself, so it needs at least two; split the gold"
        )

    def examples(chosen: Sequence[Gold]) -> Iterable[Example]:
        return track(examples_of(kb, chosen), len(chosen))

    def through(chosen: Sequence[Gold], work: Callable[[Iterable[Example]], Iterable[Any]]) -> list[Any]:
        return list(work(examples(chosen)))

    start = replace(
        start,
        knowledge_bases=(kb.about.name,),
        fitted_on=(*start.fitted_on, f"{len(golds):,} documents of the user's"),
    )
    held_out = golds[1::HELD_OUT_EVERY]
    training = partial(through, [gold for number, gold in enumerate(golds) if number % HELD_OUT_EVERY != 1])
    before = check(examples(held_out), start)
    parts = [RANKING, CONFIDENCE]
    if detection is not False and before.f1 is not None:
        parts.append(DETECTION)
    refused: dict[str, str] = {}
    while True:
        after = check(examples(held_out), _refitted(training, start, parts)) if parts else before
        if not (fault := _worst_part(before, after, parts, is_complete=bool(detection))):
            break
        refused[fault[0]] = fault[1]
        parts.remove(fault[0])
    return Refit(
        _refitted(partial(through, golds), start, parts), len(held_out), before, after, parts, refused
    )


def _refitted(examples: Examples, start: Model, parts: Collection[str]) -> Model:
    model = start
    if RANKING in parts:
        model = fit_scores(examples, model, start)
    if CONFIDENCE in parts:
        model = fit_confidence(examples, model, start)
    if DETECTION in parts:
        model = fit_spans(examples, model, start.spans)
        model = fit_selection(examples, model, start.links)
    return model


def _worst_part(
    before: Checked, after: Checked, parts: Sequence[str], *, is_complete: bool
) -> tuple[str, str] | None:
    """Return a part that has made something worse, with the figures that show it."""

    def fall(figure: str, title: str, noise: float = 0) -> str:
        old, new = getattr(before, figure), getattr(after, figure)
        return (
            f"{title} would fall from {old:.1f} to {new:.1f}" if old is not None and new < old - noise else ""
        )

    if RANKING in parts and (cause := fall("accuracy", "accuracy")):
        return RANKING, cause
    if CONFIDENCE in parts and (cause := fall("confidence_score", "the confidence score")):
        return CONFIDENCE, cause
    # Each part feeds the next, so a fall on plain text is laid to the last one.
    cause = fall("f1", "plain-text F1", 0 if DETECTION in parts else PLAIN_TEXT_NOISE)
    if not cause and not is_complete and (cause := fall("recall", "plain-text recall", PLAIN_TEXT_NOISE)):
        cause += "; pass --detection if the gold marks every mention" if DETECTION in parts else ""
    return (parts[-1], cause) if cause else None
