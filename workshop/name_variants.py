"""Makes aliases from names by model-written rules: typos, abbreviations, initials, legal forms."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence

from linkwalk.matching import FormalName

Rows = list[tuple[str, str]]
Rule = Callable[[list[str], Sequence[str]], list[str]]  # words, and other names to borrow words from

LEGAL_FORMS = ["Inc", "Inc.", "LLC", "L.L.C.", "Corp", "Corporation", "Co", "Company", "Ltd", "GmbH", "S.A."]
_ONE_SOUND = [
    group.split("/")
    for group in "u/ou/oo/o i/ee/y/ie ei/ay/ai/ey a/e k/q/g/c/kh v/f/ff s/ss/z d/dd/dh t/th m/mm l/ll ya/ia/ja".split()
]
_SPELLING = re.compile(
    "|".join(sorted((way for group in _ONE_SOUND for way in group), key=len, reverse=True))
)
chance = random.Random(0)


def misspell(words: list[str], _: Sequence[str]) -> list[str]:
    place = chance.choices(range(len(words)), [len(word) ** 2 for word in words])[0]
    word, letter = words[place], chance.choice(string.ascii_lowercase)
    at = chance.randrange(len(word))
    head, here, tail = word[:at], word[at], word[at + 1 :]
    typos = head + tail, head + letter + tail, head + here + letter + tail, head + tail[:1] + here + tail[1:]
    return [*words[:place], chance.choice(typos) or word, *words[place + 1 :]]


def shortened(word: str, random: random.Random = chance) -> str:
    consonants = word[0] + re.sub("[aeiou]", "", word[1:-1])
    cut = word[: random.randint(3, 5)]
    return random.choice([cut, consonants[: random.randint(2, 3)] + word[-1], word[:3] + word[-1]])


def abbreviate(words: list[str], _: Sequence[str]) -> list[str]:
    return [
        shortened(word) if len(word) > 7 and len(words) > 1 and chance.random() < 0.5 else word
        for word in words
    ]


def to_code(words: list[str], _: Sequence[str]) -> list[str]:
    """Shorten a word to two letters, as is done for a state or a street."""
    at = chance.choice([-1, -1, chance.randrange(len(words))]) % len(words)
    word = words[at]
    if len(words) < 3 or len(word) < 4 or not word.isalpha():
        return words
    return [*words[:at], word[0] + chance.choice(word[1:] + word[-1]), *words[at + 1 :]]


def pluralise(words: list[str], _: Sequence[str]) -> list[str]:
    at = chance.randrange(len(words))
    plural = re.sub("y$", "ie", words[at]) + "s"
    return [*words[:at], plural, *words[at + 1 :]] if at and len(plural) > 6 and plural[-2] != "s" else words


def in_house_style(names: list[FormalName], rows: Rows) -> tuple[list[FormalName], Rows]:
    """A register often cuts its commonest long words, always alike, and a query cuts them its own way or not at all."""
    counts = Counter(word for name in names for word in name.name.split() if len(word) > 7 and word.isalpha())
    styled = [word for word, _ in counts.most_common(120) if chance.random() < 0.4]
    listed, asked = ({word: shortened(word) for word in styled} for _ in range(2))

    def written(name: str, style: dict[str, str], share: float) -> str:
        return " ".join(style.get(word, word) for word in name.split()) if chance.random() < share else name

    return (
        [FormalName(name.id, written(name.name, listed, 0.7)) for name in names],
        [(written(alias, chance.choice([listed, asked]), 0.4), key) for alias, key in rows],
    )


def join_two(words: list[str], _: Sequence[str]) -> list[str]:
    at = chance.randrange(len(words))
    return [*words[:at], "".join(words[at : at + 2]), *words[at + 2 :]]


def invert(words: list[str], _: Sequence[str]) -> list[str]:
    at = chance.choice([1, len(words) - 1])
    return [*words[at:-1], words[-1] + ",", *words[:at]] if len(words) > 1 else words


def add_legal_form(words: list[str], _: Sequence[str]) -> list[str]:
    return [*words, chance.choice(LEGAL_FORMS)]


def add_number(words: list[str], _: Sequence[str]) -> list[str]:
    return [*words, chance.choice(["II", "III", "IV", "2", "3", "12", "2019"])]


def add_last_word(words: list[str], others: Sequence[str]) -> list[str]:
    return [*words, chance.choice(others).split()[-1]]


def add_phrase(words: list[str], others: Sequence[str]) -> list[str]:
    phrase = chance.choice(others).split()[-chance.randint(2, 3) :]
    return [*phrase, *words] if chance.random() < 0.3 else [*words, *phrase]


def add_address(words: list[str], others: Sequence[str]) -> list[str]:
    """Or a department, or a note of a former name: several words more, before or after."""
    extra = [chance.choice(chance.choice(others).split()) for _ in range(chance.randint(3, 7))]
    number = str(chance.randint(1, 9999))
    numbers = [number] if chance.random() < 0.4 else []
    return [*extra, *words] if chance.random() < 0.25 else [*words, *numbers, *extra]


def to_acronym(words: list[str], _: Sequence[str]) -> list[str]:
    at = chance.randrange(len(words))
    return (
        [*words[:at], "".join(word[0] for word in words[at : at + 2]), *words[at + 2 :]]
        if words[2:]
        else words
    )


def other_first_name(words: list[str], others: Sequence[str]) -> list[str]:
    """Return a nickname or a second name, which often keeps the first letter."""
    names = [chance.choice(others).split()[0] for _ in range(20)]
    return [next((name for name in names if name[0] == words[0][0]), names[0]), *words[1:]]


def add_middle_name(words: list[str], others: Sequence[str]) -> list[str]:
    return [words[0], chance.choice(chance.choice(others).split()), *words[1:]]


def add_initial(words: list[str], others: Sequence[str]) -> list[str]:
    at = chance.choice([0, 1, 1, 1, 1])
    return [*words[:at], chance.choice(others)[0] + ".", *words[at:]]


def to_initials(words: list[str], _: Sequence[str]) -> list[str]:
    given = [
        word[0] + "." if chance.random() < (0.8 if at else 0.3) else word
        for at, word in enumerate(words[:-1])
    ]
    return [*given, words[-1]]


def shorten_first(words: list[str], _: Sequence[str]) -> list[str]:
    return [words[0][: chance.randint(3, 5)], *words[1:]]


def transliterate(words: list[str], _: Sequence[str]) -> list[str]:
    """Spell each word's sounds in other ways, as systems of transliteration do."""

    def respelt(found: re.Match[str]) -> str:
        others = next(group for group in _ONE_SOUND if found[0] in group)
        return chance.choice(others) if chance.random() < 0.45 else found[0]

    return [_SPELLING.sub(respelt, word.lower()).title() for word in words]


def split_first(words: list[str], _: Sequence[str]) -> list[str]:
    half = len(words[0]) // 2
    return [f"{words[0][:half]}-{words[0][half:]}", *words[1:]] if half > 1 else words


ORGANISATION_RULES: dict[Rule, int] = {
    misspell: 6, abbreviate: 6, join_two: 2, invert: 2, add_legal_form: 12, add_last_word: 4, add_phrase: 2,
    to_acronym: 1, pluralise: 2, add_address: 1, to_code: 3,
}  # fmt: skip
PERSON_RULES: dict[Rule, int] = {
    misspell: 4, invert: 4, add_last_word: 6, add_middle_name: 6, add_initial: 8, to_initials: 6,
    shorten_first: 4, split_first: 2, other_first_name: 1,
}  # fmt: skip


def variants(originals: Sequence[str], rules: dict[Rule, int], count: int) -> tuple[list[FormalName], Rows]:
    """Return a list and `count` aliases for it. Both sides are varied, since either may be the fuller one."""

    def vary(name: str, changes: int) -> str:
        words = name.split()
        for rule in chance.choices(list(rules), list(rules.values()), k=changes):
            words = rule(words, originals)
        return " ".join(words)

    names, rows = [], []
    for number, original in enumerate(originals):
        shared = vary(original, chance.choice([0, 0, 1]))
        shared = " ".join(add_number(shared.split(), ())) if chance.random() < 0.03 else shared
        name_changes, alias_changes = chance.choice([(0, 1), (0, 1), (1, 0), (1, 0), (1, 1), (0, 2)])
        names.append(FormalName(str(number), vary(shared, name_changes)))
        rows.append((vary(shared, alias_changes), str(number)))
    return names, chance.sample(rows, min(count, len(rows)))
