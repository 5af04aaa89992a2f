"""What a name's capitals and signs say, which normalising it takes away."""

import re

from linkwalk.text.word_lists import CONNECTORS, FUNCTION_WORDS, GREEK_LETTERS

# The marks of a name as it is written. Its first letter is left aside, since titles and sentences capitalise it.
CAPITALISED = 1  # it has later capitals, and small letters too
IN_CAPITALS = 2
SYMBOL = 4  # a word has a capital inside it, as "KIT" and "mTOR" have
SMALL_WORD = 8  # a later word, other than "of" and its like, is in small letters
PLUS = 16  # "(+)-limonene"
MINUS = 32  # "(-)-limonene" and "CD4- T cell"
COMMA = 64  # as where a vocabulary puts the noun first: "Failure, Kidney"
SIGNS = PLUS | MINUS

_INNER_CAPITAL = re.compile(r"[^\W_][A-Z]|[A-Z]\d")
_ROMAN = re.compile(r"(?<= )[IVX]+\b")
_SMALL_WORD = re.compile(r" ([a-z]{3,})\b")
SIGN = re.compile(r"\(([-−+±]|\+/?[-−])\)|[-−](?<=[A-Z\d].)(?=[ /),\0]|$)")
GREEK = re.compile(
    "|".join(f"{letter}|{name}(?![a-z]{{2}})" for letter, name in GREEK_LETTERS.items() if len(name) > 3)
)
_LATIN = {letter: name[0] for letter, name in GREEK_LETTERS.items()}
_INVERTED = re.compile(r"(.+), (The|An?)( \(.*\))?")
_LINKING_WORDS = CONNECTORS | FUNCTION_WORDS


def writing_of(name: str) -> int:
    """Return the marks of a name."""
    marks = signs_of(name) if "-" in name or not name.isascii() or "(+" in name else 0
    marks |= COMMA * (", " in name)
    rest = name[1:]
    if rest != rest.lower():
        marks |= IN_CAPITALS if name == name.upper() else CAPITALISED
    if _INNER_CAPITAL.search(name) and _INNER_CAPITAL.search(_ROMAN.sub("", name)):
        marks |= SYMBOL
    if not _LINKING_WORDS.issuperset(_SMALL_WORD.findall(name.partition(" (")[0])):
        marks |= SMALL_WORD
    return marks


def signs_of(name: str) -> int:
    """Return which of PLUS and MINUS a name has. A plus at the end of a word is kept by normalising, and is neither."""
    marks = 0
    for sign in SIGN.findall(name):
        marks |= {"+": PLUS, "-": MINUS, "−": MINUS, "": MINUS}.get(sign, SIGNS)
    return marks


def in_latin_letters(name: str) -> str:
    """Return a name with the initial of each Greek letter in its place, as official symbols have it."""
    return GREEK.sub(lambda found: _LATIN.get(found[0], found[0][0]), name)


def uninverted(name: str) -> str:
    """Return a name with its article in front, where a catalogue has put it last: "Matrix, The (1999)"."""
    found = _INVERTED.fullmatch(name) if ", The" in name or ", A" in name else None
    return f"{found[2]} {found[1]}{found[3] or ''}" if found else name
