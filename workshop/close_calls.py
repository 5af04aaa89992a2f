"""Model-written lists of close calls: relatives, versions and amounts that differ, and terms and firms that do not."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from workshop.character_lists import Labelled
from workshop.name_variants import misspell

REPEATED = 0.2  # of the things, whose first name comes again as it is or in capitals
BARE_SURNAMES = 0.5  # of the families, in which one member also goes by the surname alone
PARTNERSHIPS = 0.2  # of the families, whose surname is also half of a firm's name
NAMESAKES = 0.07  # of the firms, which have another with their name
_LEGAL_FORMS = (
    "Ltd Limited Ltd.",
    "Corp Corporation Corp.",
    "Inc Incorporated Inc.",
    "Co Company Co.",
    "LLC L.L.C.",
)


class Words(NamedTuple):
    """What names are made of. `nicknames` has the other given names that people with one go by."""

    given: Sequence[str]
    nicknames: Mapping[str, Sequence[str]]
    surnames: Sequence[str]
    nouns: Sequence[str]


def close_calls(words: Words, random: Random) -> Labelled:
    """Return a list of one of the four kinds, or of all."""
    things: list[list[str]] = []
    kinds = random.choice(
        [[_relatives], [_relatives], [_firms], [_numbered], [_terms], [_relatives, _firms, _terms]]
    )
    for _ in range(random.choice([3, 5, 10, 30, 80])):
        things += random.choice(kinds)(words, random)
    rows = [(name, number) for number, names in enumerate(things) for name in dict.fromkeys(names)]
    rows += [
        (random.choice([name, name, name.upper()]), number)
        for name, number in rows
        if random.random() < REPEATED
    ]
    return Labelled([name for name, _ in rows], [number for _, number in rows])


def _firms(words: Words, random: Random) -> Iterator[list[str]]:
    """Yield a firm with its legal form in several spellings, and perhaps a sister firm."""
    name, *others = map(
        str.title,
        (random.choice(random.choice([words.nouns, words.surnames])), *random.sample(words.nouns, 2)),
    )
    forms = random.choice(_LEGAL_FORMS).split()
    for stem in random.choice(
        [[name], [name], [f"{name} {others[0]}"], [f"{name} {other}" for other in others]]
    ):
        spellings = random.sample(forms, random.choice([1, 1, 2]))
        names = [f"{random.choice([stem, stem, stem.upper()])} {form}" for form in spellings]
        yield names
        if random.random() < NAMESAKES:
            yield [f"{random.choice([stem, stem.upper()])} {random.choice([spellings[0], *forms])}"]


def _relatives(words: Words, random: Random) -> Iterator[list[str]]:
    """Yield people with one surname. Their given names may be rare or alike, and some have a slip or a nickname."""
    given, surname = words.given, random.choice(words.surnames)
    firsts = [
        random.choice(random.choice([given, given, words.surnames]))
        for _ in range(random.choice([1, 2, 2, 3]))
    ]
    firsts = list(dict.fromkeys(firsts))
    alike = extract(firsts[0], given, scorer=OSA.distance, score_cutoff=2, limit=3)[1:]
    if alike and random.random() < 0.3:
        firsts.append(alike[0][0])
    for first in firsts:
        name = f"{first} {surname}"
        others = (
            " ".join(misspell(name.split(), ())),
            f"Dr. {name}",
            f'{random.choice(given)} "{first}" {surname}',
        )
        nicknames = [
            f"{other} {surname}" for other in words.nicknames.get(first, ()) if random.random() < 0.4
        ]
        names = [name, *nicknames, *(other for other in others if random.random() < 0.08)]
        if first == firsts[0] and random.random() < BARE_SURNAMES:
            names.append(surname)
        yield names
    if random.random() < PARTNERSHIPS:
        partners = random.sample([surname, random.choice(words.surnames)], 2)
        yield [random.choice([" and ", " and ", " & "]).join(partners)]
    if random.random() < 0.3:
        name, stop = f"{random.choice(given)} {surname}", random.choice(["", "."])
        yield from ([f"{title}{stop} {name}"] for title in ("Mr", "Mrs"))


def _numbered(words: Words, random: Random) -> Iterator[list[str]]:
    """Yield two things that differ only in how their digits are parted, or in a sign."""
    noun, (a, b, c) = random.choice(words.nouns).title(), random.sample(range(1, 30), 3)
    one, other = random.sample("$€£¥", 2)
    unit = random.choice(["million", "billion", noun.lower(), "bonus"])
    yield from random.choice([
        [[f"{noun} {a}.{b}"], [f"{noun} {a}{b}"]],
        [[f"{noun} {a}.{b}", f"{noun.lower()}-{a}.{b}"][: random.randint(1, 2)], [f"{noun} {b}.{a}"]],
        [[f"{a}.{b}.{c}"], [f"{a}{b}.{c}"]],
        [[f"{one}{a}0 {unit}"], [f"{other}{a}0 {unit}"]],
        [[f"{noun} {a}"], [f"{noun} {a}{random.choice('+%')}"]],
        [[f"{a},{b:03} {noun}", f"{a}{b:03} {noun}"]],
    ])  # fmt: skip


def _terms(words: Words, random: Random) -> Iterator[list[str]]:
    """Yield a term in the ways that a language model writes it, and perhaps another that shares a word."""
    nouns = random.sample(words.nouns, 3)
    parts = [noun.lower() for noun in nouns[: random.randint(1, 3)]]
    term, last = " ".join(parts), parts[-1]
    plural = (
        term[:-1] + "ies" if last[-1] == "y" and last[-2] not in "aeiou" else term + "es" * last.endswith("s")
    )
    forms = [plural if plural != term else f"{term}s", "_".join(parts), term.title()]
    if parts[1:]:
        forms.append(f"{term.title()} ({''.join(word[0] for word in parts).upper()})")
    yield [random.choice([str.title, str.lower])(term), *random.sample(forms, random.choice([0, 1, 1, 2]))]
    if random.random() < 0.3:
        yield [f"{nouns[2]} {nouns[0]}".title()]
