"""Makes samples in which names have endings: parts of the Russian list, and English with other languages' endings."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from workshop.recasing import careless, edited, marks_of
from workshop.samples import Sample, size_between, some

# Some endings of each language, and about the share of names that have one. A stemmer does not know them all.
_ENDINGS = {
    "de": ("s", 0.15),
    "sv": ("s", 0.2),
    "fi": ("n in ssa issa lla ille sta a", 0.5),
    "tr": ("'da 'de 'in 'nin 'a 'dan", 0.5),
    "hu": ("ban ben nak t on ról", 0.4),
    "cs": ("a u em ovi", 0.5),
}


def with_endings(sample: Sample, random: Random) -> Sample:
    """Return the sample as if it were in a language that declines names."""
    language = random.choice([*_ENDINGS, "de"])
    endings, share = _ENDINGS[language]
    golds = []
    for gold in sample.golds:
        text = gold.document.text
        ends = {
            end
            for (_, end), _ in marks_of(gold)
            if text[end - 1].islower() and text[end : end + 1] not in "'’"
        }
        edits = [
            (end - 1, end, text[end - 1] + random.choice(endings.split()))
            for end in sorted(ends)
            if random.random() < share
        ]
        declined = edited(gold, edits)
        golds.append(careless(declined, random) if language == "de" and random.random() < 0.5 else declined)
    return replace(sample, golds=golds, language=language)


def part_of_list(kb: KnowledgeBase, golds: Sequence[Gold], random: Random) -> Sample:
    """Return a short list that has most of the documents' entities, and some others."""
    every = sorted(kb.entities.described(kb.entities.all_rows()), key=lambda entity: entity.uri)
    mentioned = {uri for gold in golds for uris in gold.uris for uri in uris}
    share, is_typed = random.uniform(0.4, 1), random.random() < 0.5
    own = [entity for entity in every if entity.uri in mentioned and random.random() < share]
    others = [
        entity for entity in some(every, size_between(1, 500, random), random) if entity.uri not in mentioned
    ]
    entities = [replace(entity, types=entity.types * is_typed) for entity in (*own, *others)]
    return Sample(entities, golds, language=kb.about.language.code)
