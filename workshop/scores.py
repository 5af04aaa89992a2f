"""Scores models on the tune sets, side by side."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

from linkwalk.files.gold import Gold
from linkwalk.linking.methods import method_for
from linkwalk.linking.pipeline import link_documents
from linkwalk.models.ranking import Model
from linkwalk.training.checking import check
from linkwalk.training.examples import Example
from linkwalk_client.options import Options
from linkwalk_client.results import Link
from workshop.data import FULL, KB, LISTS, SIMPLE, domain_gold, gold_sets, list_gold, query_gold
from workshop.mixture import Open, Part
from workshop.parallel import examples_in
from workshop.terms_mixture import VOCABULARIES
from workshop.wiki_text import simple_gold

FIGURES = "Always linking", "Given F1", "Strangers linked", "Sure links right", "Plain F1"
SURE = 0.9
MOST_DOCUMENTS = 1500  # of one set


def tune_sets(model: str) -> Iterator[tuple[str, str, Sequence[Gold]]]:
    """Yield the knowledge base, the title and the documents of each tune set that a model is for."""
    if model != "names":
        vocabularies = VOCABULARIES if model == "terms" else ["places"]
        yield from ((name, name, domain_gold(name, "tune")) for name in vocabularies)
        return
    for kb, folder in (
        (KB, "tune"),
        (KB, "plain/tune"),
        (FULL, "full/given/tune"),
        (FULL, "full/plain/tune"),
    ):
        yield from ((kb, title, golds) for title, golds in gold_sets(folder).items())
    yield FULL, "queries", query_gold("tune")
    yield SIMPLE, "articles", simple_gold("tune")
    yield from ((name, name, list_gold(name, "tune")) for name in LISTS)


def print_table(
    name: str, models: Mapping[str, Model], opened: Open, every: int, without: Sequence[str]
) -> None:
    """Print each model's figures on one tune document in `every`, and on all of those that were left out."""
    print(f"\n| {name}: {' / '.join(models)} | {' | '.join(FIGURES)} |")
    print("|---" * 6 + "|")
    sets = [
        Part(
            f"{kb}, {title}" + " (left out)" * (kb in without),
            opened(kb),
            golds[:: 1 if kb in without else every][:MOST_DOCUMENTS],
            1,
        )
        for kb, title, golds in tune_sets(name)
    ]
    for part, figures in zip(sets, examples_in(sets)(partial(_figures, list(models.values()))), strict=True):
        cells = (
            " / ".join("-" if value is None else f"{value:.1f}" for value in column)
            for column in zip(*figures, strict=True)
        )
        print(f"| {part.title} | {' | '.join(cells)} |", flush=True)


def _figures(models: Sequence[Model], examples: Iterable[Example]) -> Iterator[list[list[float | None]]]:
    every = list(examples)
    checks = [check(every, model) for model in models]
    yield [
        [checked.accuracy, *with_strangers(_judged(every, model))[:3], checked.f1]
        for checked, model in zip(checks, models, strict=True)
    ]


def _judged(examples: Sequence[Example], model: Model) -> list[tuple[Link, Collection[str]]]:
    """Link the given mentions by default, and return each link with its right URIs."""
    judged: list[tuple[Link, Collection[str]]] = []
    for start in range(0, len(examples), 50):
        batch = examples[start : start + 50]
        kb = batch[0].kb
        results = link_documents(
            [example.gold.document for example in batch], kb, method_for(kb, Options(), model)
        )
        for example, result in zip(batch, results, strict=True):
            judged += [(result.mentions[place], uris) for place, uris in example.wanted_uris().items()]
    return judged


def with_strangers(judged: Sequence[tuple[Link, Collection[str]]]) -> list[float | None]:
    """Return in per cent the F1, the strangers that are linked, the sure links that are right, and the sure links."""
    links = [(link.confidence, link.uri in uris) for link, uris in judged if link.uri]
    strangers = [bool(link.uri) for link, uris in judged if not uris]
    sure = [is_right for confidence, is_right in links if confidence >= SURE]
    are_sure = [confidence >= SURE for confidence, _ in links]
    f1 = 2 * sum(is_right for _, is_right in links) / max(len(links) + len(judged) - len(strangers), 1)
    return [
        100 * f1,
        *(100 * sum(flags) / len(flags) if flags else None for flags in (strangers, sure, are_sure)),
    ]
