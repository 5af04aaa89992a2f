"""Groups the mentions of one name, which are linked once however often the document repeats them."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from linkwalk.linking.mentions.names import Names, column_of
from linkwalk.linking.mentions.persons import FEMALE, Persons, persons
from linkwalk.linking.mentions.tables import CONTEXT, NONE, UNRULED, Groups, Mentions
from linkwalk.linking.pieces import Piece
from linkwalk.linking.settings import Lookup
from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.ragged import distinct, maxima, numbered, paired
from linkwalk.text.markup import SILENT
from linkwalk.text.passage import Passage

ACRONYM_LETTERS = 4  # a longer word in capitals is the same name as with small letters
_QUALIFIER = re.compile(r", ((?:[A-Z][\w.]{1,20})(?: [A-Z]\w{1,20})?)")
_TOKEN = re.compile(r"[\w&+]+(?:-[A-Z0-9]+\b)*")
_BROKEN_WORD = re.compile(r"(?<=\w)-\r?\n(?=[a-zß-ÿ])")


def grouped(
    pieces: Sequence[Piece], passage: Passage, mentions: Mentions, *, joins_repeats: bool
) -> tuple[Names, Groups, Ints]:
    """Return the names, the groups and each mention's group. Without `joins_repeats`, each mention is a group.

    Occurrences stay apart where the text tells them apart: by a region ("Paris, Texas" and "Paris, France"), by a
    title or a suffix ("Mrs. Quill" and "Quill Jr."), or by the namesake who was last named in full.
    """
    names, written, spelled = _names(pieces, passage, mentions)
    qualifiers = _qualifiers(passage, mentions)
    if joins_repeats:
        said = persons(passage, mentions, names, written)
        keys, qualifiers = _split_by_qualifiers(_keys(mentions, names, written, spelled, said), qualifiers)
    else:
        said = Persons(*np.zeros((3, len(written)), np.int64))
        keys = np.arange(len(written))
    firsts, numbers = numbered(keys)
    order = np.lexsort((np.maximum(mentions.starts[firsts], 0), mentions.pieces[firsts]))
    firsts, group_of = firsts[order], np.argsort(order)[numbers]
    count = len(firsts)
    is_cased = _are_cased(passage, mentions, names, written)[mentions.pieces[firsts]]
    groups = Groups(
        pieces=mentions.pieces[firsts],
        firsts=firsts,
        sizes=np.bincount(group_of, minlength=count),
        names=spelled[firsts],
        written=written[firsts],
        qualifiers=qualifiers[firsts],
        sexes=maxima(group_of, said.sexes, count).astype(np.int64),
        generations=said.generations[firsts],
        referents=said.referents[firsts],
        lower_case=is_cased & names.is_lower[spelled[firsts]],
        capitals=is_cased & names.is_upper[spelled[firsts]],
        weights=maxima(group_of, mentions.weights, count),
        is_context=mentions.roles[firsts] >= CONTEXT,
        lookups=np.full(count, Lookup.LOOSE),
        types=mentions.types[firsts],
        entities=np.full(count, NONE),
        rules=np.full(count, UNRULED),
    )
    return names, groups, group_of


def _names(pieces: Sequence[Piece], passage: Passage, mentions: Mentions) -> tuple[Names, Ints, Ints]:
    """Return the distinct names, and for each mention its name as it is written and as it is spelled out."""
    texts, rows = distinct(mentions.texts.tolist())
    texts = list(map(_cleaned, texts))
    spelled = rows.copy()
    defining = np.array([bool(piece.defined) for piece in pieces])[mentions.pieces].nonzero()[0]
    if len(defining):
        firsts, numbers = numbered(paired(mentions.pieces[defining], rows[defining]))
        pairs = zip(rows[defining[firsts]].tolist(), mentions.pieces[defining[firsts]].tolist(), strict=True)
        spelled[defining] = len(texts) + numbers
        texts += [_spelled_out(texts[row], pieces[piece].defined) for row, piece in pairs]
    texts, renumbered = distinct(texts)
    return Names(passage.words.language, texts), renumbered[rows], renumbered[spelled]


def _cleaned(text: str) -> str:
    """Return a name without what only its layout put there."""
    whole = _BROKEN_WORD.sub("", text) if "\n" in text else text
    return " ".join(whole.replace(SILENT, "").split())


def _spelled_out(text: str, defined: Mapping[str, str]) -> str:
    if "(" in text or not any(map(text.__contains__, defined)):
        return text
    return defined.get(text) or _TOKEN.sub(lambda token: defined.get(token[0], token[0]), text)


def _keys(mentions: Mentions, names: Names, written: Ints, spelled: Ints, said: Persons) -> Ints:
    """Return a key for each mention, which those share that mean the same unless a qualifier parts them."""
    folded = distinct([text.lower() if len(text) > ACRONYM_LETTERS else text for text in names.texts])[1]
    keys: Ints = paired(mentions.pieces, np.where(written == spelled, folded[written], -1 - written))
    for column in (names.is_lower[written], said.sexes == FEMALE, said.generations, said.referents):
        keys = paired(keys, column)
    for asked in (mentions.types, mentions.uris):
        if asked.any():
            keys = paired(keys, distinct(asked.tolist())[1])
    return keys


def _qualifiers(passage: Passage, mentions: Mentions) -> Array:
    """Return for each mention the capitalised words that follow it after a comma, or nothing."""
    qualifiers = np.full(len(mentions.ends), "", object)
    lengths = passage.lengths[mentions.pieces]
    rows = ((mentions.ends != NONE) & (mentions.ends < lengths)).nonzero()[0]
    ends = mentions.ends[rows] + passage.offsets[mentions.pieces[rows]]
    has_comma = passage.words.points[ends] == ord(",")
    found = map(partial(_QUALIFIER.match, passage.text), ends[has_comma].tolist())
    qualifiers[rows[has_comma]] = column_of(match[1] if match else "" for match in found)
    return qualifiers


def _split_by_qualifiers(keys: Ints, qualifiers: Array) -> tuple[Ints, Array]:
    """Return keys that differ by qualifier. A mention with none takes the first that its name has anywhere."""
    qualified = qualifiers.nonzero()[0]
    if not len(qualified):
        return keys, qualifiers
    numbers = numbered(keys)[1]
    earliest = qualified[numbered(numbers[qualified])[0]]
    usual = np.full(len(keys), "", object)
    usual[numbers[earliest]] = qualifiers[earliest]
    taken = usual[numbers]
    taken[qualified] = qualifiers[qualified]
    return paired(numbers, distinct(taken.tolist())[1]), taken


def _are_cased(passage: Passage, mentions: Mentions, names: Names, written: Ints) -> Flags:
    """Return whether each piece capitalises its names. Where there is no text, the mentions show that."""
    is_empty = passage.firsts == passage.stops
    if not is_empty.any():
        return passage.cased
    has_capital = names.are(lambda text: text != text.lower())[written]
    capitalised_mentions = np.bincount(mentions.pieces, has_capital, len(is_empty))
    return np.asarray(passage.cased | is_empty & (capitalised_mentions > 0))
