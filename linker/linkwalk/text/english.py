"""The little English that the linker knows. It is used for English knowledge bases alone."""

import re
from collections.abc import Mapping
from string import ascii_lowercase

from linkwalk.text.word_lists import FIRM_WORDS, FUNCTION_WORDS, HONORIFICS, IMPERSONAL

_LIFE = re.compile(r"\bborn\b|\d{4} ?[–-] ?[^)]{0,20}\d{4} ?\)")
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("men", "man"))
_DEMONYMS = (
    ("an", "a"), ("ian", ""), ("ian", "a"), ("ian", "y"), ("ian", "e"), ("an", "o"), ("an", ""), ("an", "e"),
    ("an", "y"), ("ese", ""), ("ese", "a"), ("ese", "on"), ("i", ""), ("ish", "ain"), ("ish", "en"),
    ("ish", "ey"), ("ish", "and"), ("ish", "land"),
)  # fmt: skip

# Each rule has a few letters that a word must hold, which are far quicker to rule out, then its pattern and its result.
_BRITISH = [
    (sign, re.compile(british), american)
    for sign, british, american in (
        ("ae|oe", r"(?<![cz])[ao]e(?=[a-z]{3}|a$|al$|as$)|(?<=^c)[ao]e", "e"),
        (
            "our",
            r"(?<=[a-z]{3})our(?=(s|ed|ing|al|ally|ful|less|ite|ites|able|hood|hoods|igen[a-z]+)?$)|(?<=^od)our",
            "or",
        ),
        ("is[eia]|ys[eia]", r"(?<=[a-z]{3}[iy])s(?=(e|es|ed|er|ers|ing|ation|ations)$)", "z"),
        ("res?$", r"(?<=[a-z]{2}[bt])re(?=s?$)", "er"),
        ("ogue", r"(?<=[a-z]{3})ogue(?=s?$)", "og"),
        ("ll(?:ed|ing)", r"(?<=[a-z]{3}[ae])ll(?=ed$|ing$)", "l"),
        ("ence", r"(?<=ef|ic|ff)ence(?=s?$)", "ense"),
        ("sulph", "sulph", "sulf"),
        ("leuco", "leuco", "leuko"),
        ("grey", "^grey", "gray"),
        ("disc", "^disc(?=s?$)", "disk"),
        ("programme", "^programme", "program"),
        ("aluminium", "^aluminium", "aluminum"),
    )
]
_SINGULARS = [
    (re.compile(plural), singular)
    for plural, singular in (
        (r"(?<=..)ies$", "y"),
        (r"(?<=...)osis$|(?<=...)oses$", "ose"),
        (r"(?<=ss|sh|ch|.x)es$|(?<=[^aeo]us)es$|(?<=..[^su])s$|(?<=...a)e$", ""),
        (r"(?<=...[lmceh])i$", "us"),
        (r"(?<=...)ia$", "ium"),
        ("teeth$", "tooth"),
        ("feet$", "foot"),
        ("^mice$", "mouse"),
        ("^children$", "child"),
        ("^men$|(?<=wo)men$", "man"),
    )
]
_LATIN_ENDING = re.compile(r"(?<=[a-z]{4})[aeiouy]*(?:um|us|on|an|ar|ic|at|ex|ix)?[aeiouy]*$")
_ANY_BRITISH = re.compile("|".join(sign for sign, _, _ in _BRITISH))
_PLURALS_BY_LETTER, _DEMONYMS_BY_LETTER = (
    {letter: [pair for pair in endings if pair[0].endswith(letter)] for letter in ascii_lowercase}
    for endings in (_PLURALS, _DEMONYMS)
)


def bare(name: str) -> str:
    """Return a normalised name less a leading article or honorific, and less trailing legal forms."""
    parts = name.split()
    while len(parts) > 1 and (parts[0] == "the" or parts[0] in HONORIFICS):
        del parts[0]
    while len(parts) > 1 and (parts[-1] in FIRM_WORDS or parts[-1] == "and"):
        del parts[-1]
    return " ".join(parts)


def singulars(name: str) -> list[str]:
    """Return what the name could be the plural or, its apostrophe gone, the possessive of."""
    return _with_endings(name, _PLURALS_BY_LETTER)


def demonym_roots(name: str) -> list[str]:
    """Return what the name could be the demonym of. Most guesses name nothing, and cost little."""
    return _with_endings(name.removesuffix("s"), _DEMONYMS_BY_LETTER)


def _with_endings(name: str, by_last_letter: Mapping[str, list[tuple[str, str]]]) -> list[str]:
    endings = by_last_letter.get(name[-1:], ())
    return [
        name[: -len(old)] + new for old, new in endings if name.endswith(old) and len(name) > len(old) + 1
    ]


def american(word: str) -> str:
    """Return one spelling for the British and the American form of a word in small letters.

    It is for comparing words, and need not be a word itself.
    """
    if _ANY_BRITISH.search(word):
        for _, british, replacement in _BRITISH:
            word = british.sub(replacement, word)
    return word


def form(word: str) -> str:
    """Return one spelling for a word's singular and its plural, in British and in American English."""
    word = american(word)
    for plural, singular in _SINGULARS:
        if (changed := plural.sub(singular, word)) != word:
            return changed
    return word


def root(stem: str) -> str:
    """Return a stem less the endings that Latin and Greek nouns and their adjectives have."""
    return _LATIN_ENDING.sub("", stem.replace("cul", "cl"), count=1)


def initials(name: str) -> str:
    """Return the first letters of a normalised name's words, less its function words."""
    return "".join(word[0] for word in name.split() if word not in FUNCTION_WORDS)


def may_be_personal(name: str) -> bool:
    """Return whether a normalised name is shaped like a person's."""
    parts = [part for part in name.split() if part not in HONORIFICS and part != "de"]
    ordinary = (FUNCTION_WORDS, FIRM_WORDS, IMPERSONAL)
    is_ordinary = (len(part) > 1 and part in kind for part in parts for kind in ordinary)
    return 2 <= len(parts) <= 4 and all(map(str.isalpha, parts)) and not any(is_ordinary)


def is_biography(abstract: str) -> bool:
    """Return whether a description opens as that of a person does."""
    return _LIFE.search(abstract[:150]) is not None
