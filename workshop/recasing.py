"""Gold documents in the letter cases that people paste. Offsets stay as they are."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from random import Random

from linkwalk import Document, Mention
from linkwalk.files.gold import Gold
from linkwalk.linking.pieces import shifted


def _each(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def title(text: str) -> str:
    return re.sub(r"(?<![\w'’])[a-z]", lambda found: found[0].upper(), text)


CASES: dict[str, Callable[[str], str]] = {
    "as written": str,
    "Title Case": title,
    "CAPITALS": _each(str.upper),
    "lower case": _each(str.lower),
}


def careless(gold: Gold, random: Random) -> Gold:
    """Some names lose their capitals, and some other words gain one, as in posts, brochures and German."""
    text, losing, gaining = gold.document.text, random.choice([0, 0.3, 0.6]), random.choice([0, 0.2, 0.4])
    text = re.sub(
        r"(?<= )[a-z](?=[a-z]{2})",
        lambda found: found[0].upper() if random.random() < gaining else found[0],
        text,
    )
    for mention in gold.mentions:
        spelled = CASES["lower case"](mention.text) if random.random() < losing else mention.text
        text = text[: mention.start] + spelled + text[mention.end :]
    return with_text(gold, text)


def with_text(gold: Gold, text: str) -> Gold:
    mentions = [
        Mention(text[mention.start : mention.end], span_of(mention)[0], span_of(mention)[1])
        for mention in gold.mentions
    ]
    return replace(gold, document=Document(text, mentions, gold.document.id))


def with_name(gold: Gold, place: int, name: str, uri: str) -> Gold:
    text, old = gold.document.text, gold.mentions[place]
    shift = len(name) - len(old.text)
    mentions = [
        shifted(mention, shift) if span_of(mention)[0] > span_of(old)[0] else mention
        for mention in gold.mentions
    ]
    mentions[place] = Mention(name, span_of(old)[0], span_of(old)[0] + len(name))
    uris = [[uri] if number == place else uris for number, uris in enumerate(gold.uris)]
    scored = gold.scored and (gold.scored[0], gold.scored[1] + shift)
    return replace(
        gold,
        document=Document(text[: old.start] + name + text[old.end :], mentions),
        uris=uris,
        scored=scored,
    )


def excerpts(gold: Gold, random: Random) -> Iterator[Gold]:
    """Return the document in pieces of a sentence or a few."""
    ends = re.finditer(r"[a-z]{3}[.!?] |\n\n", gold.document.text)
    return cut(gold, [found.end() for found in ends if random.random() < 0.5])


def cut(gold: Gold, ends: Iterable[int]) -> Iterator[Gold]:
    text, start = gold.document.text, 0
    first, last = gold.scored or (0, len(text))
    for end in [*ends, len(text)]:
        inside = [
            n
            for n, mention in enumerate(gold.mentions)
            if start <= span_of(mention)[0] and span_of(mention)[1] <= end
        ]
        mentions = [shifted(mention, -start) for mention in (gold.mentions[n] for n in inside)]
        if first < end and start < last:
            yield replace(
                gold,
                document=Document(text[start:end], mentions),
                uris=[gold.uris[n] for n in inside],
                unscored=[(a - start, b - start) for a, b in gold.unscored if a < end and start < b],
                scored=(max(first - start, 0), last - start),
            )
        start = end


def span_of(mention: Mention) -> tuple[int, int]:
    return mention.start or 0, mention.end or 0


def edited(gold: Gold, edits: Iterable[tuple[int, int, str]]) -> Gold:
    """Return the gold with stretches of its text replaced. They are in order, and cut through no mention's edge."""
    text, parts, ends, shifts = gold.document.text, [], [0], [0]
    for start, end, new in edits:
        parts += [text[ends[-1] : start], new]
        ends.append(end)
        shifts.append(shifts[-1] + len(new) - (end - start))
    text = "".join([*parts, text[ends[-1] :]])

    def moved(span: tuple[int, int]) -> tuple[int, int]:
        start, end = (place + shifts[max(bisect_right(ends, place) - 1, 0)] for place in span)
        return start, end

    mentions = [
        Mention(text[start:end], start, end) for start, end in map(moved, map(span_of, gold.mentions))
    ]
    return Gold(
        Document(text, mentions),
        gold.uris,
        list(map(moved, gold.unscored)),
        gold.scored and moved(gold.scored),
    )


def marked(gold: Gold, mentions: Iterable[tuple[tuple[int, int], list[str]]]) -> Gold:
    """Return the gold with these spans and their URIs in place of its own."""
    text, pairs = gold.document.text, sorted(mentions)
    document = Document(text, [Mention(text[start:end], start, end) for (start, end), _ in pairs])
    return replace(gold, document=document, uris=[uris for _, uris in pairs])


def marks_of(gold: Gold) -> list[tuple[tuple[int, int], list[str]]]:
    return list(zip(map(span_of, gold.mentions), gold.uris, strict=True))
