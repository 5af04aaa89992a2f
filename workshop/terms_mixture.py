"""What the models for terms and for places are fitted on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk_client.documents import Document, Mention
from workshop.augmenting import (
    coordinated,
    fragments,
    lists,
    negated,
    relabelled,
    varied,
    without_composites,
)
from workshop.data import KB, domain_gold
from workshop.gum import Tagged, tagged_documents
from workshop.mixture import Keep, Mixture, Open, Part
from workshop.name_lists import LARGEST, NameLists
from workshop.names_mixture import only_names
from workshop.recasing import cut, excerpts, marked, marks_of
from workshop.samples import Sample, batches, some
from workshop.scripts import in_another_script
from workshop.term_lists import TERM, TermLists, VocabularyParts, with_capitalised_nouns
from workshop.towns import with_namesakes

VOCABULARIES = {"diseases": 1, "phenotypes": 5, "genes": 1, "cells": 1}  # with their weights
ENCODED = ("diseases",)
ENCODED_PARTS = 80  # of each vocabulary
REWRITTEN = 200  # documents of each vocabulary
LONGEST = 6_000  # characters; a longer document is cut at its paragraphs


def places_mixture(opened: Open, keep: Keep) -> Mixture:
    random, mixture = Random(0), Mixture()
    kb, golds = opened("places"), keep(domain_gold("places", "tune"))
    _add_with_other_cases(mixture, Part("places", kb, golds, 1), random)
    mixture.add(Part("places, namesakes", kb, some(with_namesakes(kb, golds, random), 400, random), 0.5))
    return mixture


def terms_mixture(opened: Open, keep: Keep) -> Mixture:
    """Mix whole vocabularies, parts of them, and lists of everyday terms with and without names."""
    random, mixture = Random(0), Mixture()
    for name in VOCABULARIES:
        kb, weight = opened(name), VOCABULARIES[name]
        whole = [piece for gold in keep(domain_gold(name, "tune")) for piece in _sections(gold)]
        golds = list(map(without_composites, whole))
        mixture.ranking.append(Part(name, kb, whole, weight))
        _add_with_other_cases(mixture, Part(name, kb, golds, weight), random, in_ranking=False)
        if name in ENCODED:
            mixture.add(Part(name, opened(f"{name}-encoder"), golds[::3], weight))
        if name == "diseases":
            mixture.add(Part(name, opened("diseases-examples"), whole[::2], 0.5))

        frames = ([gold for gold in golds if gold.uris] * REWRITTEN)[:REWRITTEN]
        parts = VocabularyParts(kb, random)
        if name != "genes":
            swapped = some(relabelled(kb, frames, random), 500, random)
            mixture.add(Part(f"{name}, relabelled", kb, swapped, 0.7))
            short = some(_mostly_marked(fragments(swapped, random), random), 400, random)
            mixture.detection.extend([
                Part(f"{name}, fragments", kb, short, 1),
                Part(f"{name}, lists", kb, list(lists([*frames, *_joined(swapped)], random)), 0.5),
                Part(f"{name}, negated", kb, some(negated(frames, random), 120, random), 1),
                Part(f"{name}, coordinated", kb, some(coordinated(kb, frames, random), 250, random), 1),
            ])  # fmt: skip
            mixture.add_samples(f"{name}, relabelled parts", map(parts.part, batches(swapped, 12)), 0.5)
            mixture.add_samples(f"{name}, encoded parts", _encoded_parts(kb, frames), 1)
        mixture.add_samples(name, (_cut_up(parts.part(group), random) for group in batches(frames, 4)), 0.5)
    mixture.add_samples("GUM", _everyday_lists(opened, keep, random), 0.5)
    return mixture


def _encoded_parts(kb: KnowledgeBase, golds: Sequence[Gold]) -> Iterator[Sample]:
    """Yield small parts of a vocabulary with the text encoder, against short pieces and mentions with no text."""
    random = Random(1)
    parts = VocabularyParts(kb, random)
    pieces = [piece for gold in golds for piece in excerpts(gold, random) if piece.uris]
    for _ in range(ENCODED_PARTS):
        chosen = some(pieces, 12, random)
        bare = [
            Gold(Document(mentions=[Mention(mention.text) for mention in piece.mentions]), piece.uris)
            for piece in chosen[6:]
        ]
        yield parts.encoded_part([*chosen[:6], *bare])


def _add_with_other_cases(mixture: Mixture, part: Part, random: Random, *, in_ranking: bool = True) -> None:
    title, kb, golds, weight = part
    if in_ranking:
        mixture.ranking.append(part)
    recased = list(varied(some(golds, min(len(golds) // 2, REWRITTEN), random), random))
    mixture.detection.extend([part, Part(f"{title}, recased", kb, some(recased, 400, random), weight / 3)])


def _sections(gold: Gold) -> Iterator[Gold]:
    text, ends = gold.document.text, [0]
    while (end := text.find("\n\n", ends[-1] + LONGEST)) >= 0:
        ends.append(end + 2)
    return cut(gold, ends[1:]) if ends[1:] else iter([gold])


def _joined(golds: Sequence[Gold]) -> Iterator[Gold]:
    """Yield the mentions of several pieces as one document. Only their names and entities are of use."""
    for group in batches(golds, 4):
        document = replace(
            group[0].document, mentions=[mention for gold in group for mention in gold.mentions]
        )
        yield Gold(document, [uris for gold in group for uris in gold.uris])


def _cut_up(sample: Sample, random: Random) -> Sample:
    """Return the sample with its documents whole, in pieces, in fragments, negated or as lists."""
    pieces = [piece for gold in sample.golds for piece in excerpts(gold, random)]
    short = [
        *some(_mostly_marked(fragments(pieces, random), random), 8, random),
        *lists(sample.golds, random),
    ]
    short += some(negated(sample.golds, random), 2, random)
    golds = random.choice([sample.golds, pieces, pieces, list(varied(sample.golds, random))])
    return replace(sample, golds=[*some(golds, 20, random), *short])


def _mostly_marked(golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Leave out most pieces that have no mention, since few of those have a span to learn from."""
    return (gold for gold in golds if gold.uris or random.random() < 0.2)


def _everyday_lists(opened: Open, keep: Keep, random: Random) -> Iterator[Sample]:
    every = tagged_documents()
    kept = {gold.document.id for gold in keep([document.gold for document in every])}
    documents = [
        Tagged(only_names([document.gold])[0], document.tokens)
        for document in every
        if document.gold.document.id in kept
    ]
    terms, names = TermLists(documents, random), NameLists(opened(KB), random)
    for document in documents:
        is_german = random.random() < 0.1
        entities, gold = terms.listed(with_capitalised_nouns(document) if is_german else document)
        if is_mixed := random.random() < 0.5:
            sample = names.listed([gold], most=min(max(3 * len(entities), 10), LARGEST))
            sample = replace(sample, entities=[*entities, *sample.entities], holds="mixed")
        else:  # a list of terms has no use for the text's names
            gold = replace(
                gold,
                unscored=[
                    *gold.unscored,
                    *(
                        span
                        for span, uris in marks_of(gold)
                        if not _is_term(uris) and " " not in gold.document.text[slice(*span)]
                    ),
                ],
            )
            sample = Sample(
                entities,
                [marked(gold, [mark for mark in marks_of(gold) if _is_term(mark[1])])],
                holds="terms",
            )
        if random.random() < (0.4 if is_mixed else 0.1):
            sample = sample.in_capitals()
        elif random.random() < 0.7:
            symbols, gold = terms.symbols(sample.golds[0], document.tokens, 6 + len(entities) // 20)
            sample = replace(sample, entities=[*sample.entities, *symbols], golds=[gold])
        if is_german or random.random() < 0.05:
            sample = replace(sample, language="und")
        elif random.random() < 0.05:
            sample = in_another_script(sample, random)
        yield _cut_up(sample, random)


def _is_term(uris: Sequence[str]) -> bool:
    return any(uri.startswith(TERM) for uri in uris)
