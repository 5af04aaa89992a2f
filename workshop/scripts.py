"""Rewrites a sample in scripts that have no capitals, since no gold is written in one.

The words are made up. They have the shape that matters: Hebrew has spaces, Korean joins particles to its words, and
Chinese has a word for each letter and no spaces.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random
from zlib import crc32

from linkwalk.kb.memory import Pointer
from linkwalk.text.word_lists import FUNCTION_WORDS, PARTICLES
from workshop.recasing import edited
from workshop.samples import Sample
from workshop.shortening import joined

_WORD_OR_SPACE = re.compile(r"[^\W\d_]+| ")
SHORT = 100  # characters
LETTERS = 900  # few enough for a name to turn up by chance across two words


def _letters(word: str, first: int, most: int) -> str:
    count = 1 if word in FUNCTION_WORDS else min(1 + len(word) // 3, most)
    return "".join(chr(first + 7 * (crc32(f"{place}{word}".encode()) % LETTERS)) for place in range(count))


def _hebrew(word: str) -> str:
    return word if word == " " else "".join(chr(0x5D0 + ord(letter) % 27) for letter in word)


def _chinese(word: str) -> str:
    return "" if word == " " else _letters(word, 0x4E00, 3)


def _korean(word: str) -> str:
    return word if word == " " else _letters(word, 0xAC01, 3)


def in_another_script(sample: Sample, random: Random) -> Sample:
    script: Callable[[str], str] = random.choice([_hebrew, _chinese, _korean])

    def name(text: str) -> str:
        return _WORD_OR_SPACE.sub(lambda found: script(found[0].lower()), text)

    def particle(text: str, place: int) -> str:
        """Return what stands before a Korean space. It is no part of the name that it follows."""
        return (
            random.choice(PARTICLES)
            if script is _korean and text[place - 1].isalpha() and random.random() < 0.5
            else ""
        )

    golds = []
    for gold in sample.golds:
        text = gold.document.text
        inside = {place for mention in gold.mentions for place in range(mention.start or 0, mention.end or 0)}
        edits = [
            (
                *found.span(),
                particle(text, found.start()) * (found[0] == " " and found.start() not in inside)
                + name(found[0]),
            )
            for found in _WORD_OR_SPACE.finditer(text)
        ]
        golds.append(edited(gold, edits))
    if short := [gold for gold in golds if len(gold.document.text) < SHORT]:
        golds.append(joined(short[:1] * random.choice([2, 5, 20])))  # as a log or a form repeats a line
    entities = [replace(entity, label=name(entity.label), abstract="") for entity in sample.entities]
    pointers = [pointer._replace(label=name(pointer.label)) for pointer in sample.pointers]
    if random.random() < 0.4:  # the knowledge base is in English, and has these names as aliases
        pointers += [Pointer(entity.label, [entity.uri]) for entity in entities]
        entities = list(sample.entities)
    return replace(
        sample,
        entities=entities,
        pointers=pointers,
        golds=[gold for gold in golds if all(mention.text for mention in gold.mentions)],
        language=random.choice(["en", "und"]),
    )
