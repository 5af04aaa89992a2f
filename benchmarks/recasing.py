"""Gold documents in the letter cases that people paste. Offsets stay as they are."""

import re
from dataclasses import replace

from linkwalk import Document, Mention


def _each(change):
    return lambda text: "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def title(text):
    return re.sub(r"(?<![\w'’])[a-z]", lambda found: found[0].upper(), text)


CASES = {"as written": str, "Title Case": title, "CAPITALS": _each(str.upper), "lower case": _each(str.lower)}


def careless(gold, random):
    """Some names lose their capitals, and some other words gain one, as in posts, brochures and German."""
    text, losing, gaining = gold.document.text, random.choice([0, 0.3, 0.6]), random.choice([0, 0.2, 0.4])
    text = re.sub(
        r"(?<= )[a-z](?=[a-z]{2})",
        lambda found: found[0].upper() if random.random() < gaining else found[0],
        text,
    )
    for one in gold.mentions:
        spelled = CASES["lower case"](one.text) if random.random() < losing else one.text
        text = text[: one.start] + spelled + text[one.end :]
    return with_text(gold, text)


def with_text(gold, text):
    mentions = [Mention(text[one.start : one.end], one.start, one.end) for one in gold.mentions]
    return replace(gold, document=Document(text, mentions, gold.document.id))


def with_name(gold, place, name, uri):
    text, old = gold.document.text, gold.mentions[place]
    shift = len(name) - len(old.text)
    mentions = [
        replace(one, start=one.start + shift, end=one.end + shift) if one.start > old.start else one
        for one in gold.mentions
    ]
    mentions[place] = Mention(name, old.start, old.start + len(name))
    uris = [[uri] if number == place else its for number, its in enumerate(gold.uris)]
    scored = gold.scored and (gold.scored[0], gold.scored[1] + shift)
    return replace(
        gold,
        document=Document(text[: old.start] + name + text[old.end :], mentions),
        uris=uris,
        scored=scored,
    )


def excerpts(gold, random):
    """The document in pieces of a sentence or a few."""
    ends = re.finditer(r"[a-z]{3}[.!?] |\n\n", gold.document.text)
    return cut(gold, [found.end() for found in ends if random.random() < 0.5])


def cut(gold, ends):
    text, start = gold.document.text, 0
    first, last = gold.scored or (0, len(text))
    for end in [*ends, len(text)]:
        inside = [n for n, one in enumerate(gold.mentions) if start <= one.start and one.end <= end]
        mentions = [
            replace(one, start=one.start - start, end=one.end - start)
            for one in (gold.mentions[n] for n in inside)
        ]
        if first < end and start < last:
            yield replace(
                gold,
                document=Document(text[start:end], mentions),
                uris=[gold.uris[n] for n in inside],
                unscored=[(a - start, b - start) for a, b in gold.unscored if a < end and start < b],
                scored=(max(first - start, 0), last - start),
            )
        start = end
