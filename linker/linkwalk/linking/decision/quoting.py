"""Says in words what the text has for or against each chosen entity. Nothing here shows a private cell."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from linkwalk.kb.cells import BETWEEN_CELLS, cells_of, statable
from linkwalk.linking.features.signals.descriptions import shared_words
from linkwalk.linking.features.signals.profiles import NEARBY, OWN_TOPIC, TEXT, TOPIC, TOPICAL, fits_of
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.nearness import nearest_of_each
from linkwalk.linking.mentions.stating import stated_values, value_phrases
from linkwalk.text.passage import Passage
from linkwalk.text.topics import TOPICS

QUOTED_WORDS = 3
LEAST_RARITY = 0.1
LEAST_CLOSENESS = 0.4  # of a value that speaks against an entity
# Cosines: from which a text has a topic, and above and below which an entity is or is not of that topic.
CLEAR_TOPIC, ON_TOPIC, OFF_TOPIC = 0.25, 0.3, 0.15
CLEAR_OWN_TOPIC = 0.3


def evidence_of(won: FeatureTable) -> dict[int, list[str]]:
    """Return some phrases for each group."""
    found = defaultdict(list)
    for row, phrase in (*_of_cells(won), *_of_descriptions(won), *_of_topics(won)):
        found[int(won.groups[row])].append(phrase)
    return found


def _quoted(passage: Passage, first: int, stop: int) -> str:
    tokens = passage.words.tokens
    return f"“{' '.join(passage.text[tokens.starts[first] : tokens.ends[stop - 1]].split())}”"


def _of_cells(won: FeatureTable) -> Iterator[tuple[int, str]]:
    kb, batch = won.kb, won.batch
    if not kb.entities.has_values:
        return
    by_value, by_column = value_phrases(kb, batch)
    values, _, closeness, _ = stated_values(kb, batch, by_value, won.groups, won.entities)
    columns = kb.entities.value_columns(won.entities).values.astype(np.int64)
    others, other_closeness = nearest_of_each(by_column, batch.placed, won.groups[values.owners], columns)
    for row, attributes in enumerate(kb.entities.attributes(won.entities)):
        parts = [
            (cell, part)
            for cell in cells_of(attributes.split(BETWEEN_CELLS))
            for part in statable(cell.value)
        ]
        places = range(values.starts[row], values.starts[row + 1])
        shown = [
            (place, cell, part)
            for place, (cell, part) in zip(places, parts, strict=True)
            if not cell.is_private
        ]
        settled = {cell.title for place, cell, _ in shown if closeness[place]}
        for place, cell, part in shown:
            if closeness[place]:
                yield row, f"the text has “{part}”, its {cell.title}"
            elif cell.title not in settled and other_closeness[place] > LEAST_CLOSENESS:
                settled.add(cell.title)
                other = _quoted(
                    batch.passage, by_column.firsts[others[place]], by_column.stops[others[place]]
                )
                yield row, f"the text has {other}, but its {cell.title} is “{cell.value}”"


def _of_descriptions(won: FeatureTable) -> Iterator[tuple[int, str]]:
    words, places, closeness, rarity = shared_words(won)
    for row in range(len(won)):
        own = np.arange(words.starts[row], words.starts[row + 1])
        own = own[rarity[own] > LEAST_RARITY]
        best = own[np.argsort(-(rarity * closeness)[own], kind="stable")[:QUOTED_WORDS]]
        if quotes := [_quoted(won.batch.passage, place, place + 1) for place in places[best]]:
            yield row, f"the text has {', '.join(quotes)}, as its description does"


def _of_topics(won: FeatureTable) -> Iterator[tuple[int, str]]:
    if not (vectors := won.kb.about.word_vectors):
        return
    names = list(TOPICS)
    fits = fits_of(won, vectors)
    attributes = won.kb.entities.attributes(won.entities)
    for row in (fits.cosines[:, TOPICAL] > CLEAR_TOPIC).nonzero()[0].tolist():
        if any(cell.is_private for cell in cells_of(attributes[row].split(BETWEEN_CELLS))):
            continue  # its topic would give that cell away
        cosines, about = fits.cosines[row], f"the text is about {names[fits.topics[row]]}"
        own_topic = names[fits.own_topics[row]]
        if cosines[TOPIC] > ON_TOPIC or own_topic == names[fits.topics[row]]:
            yield row, f"{about}, as this entity is"
        elif max(cosines[TOPIC], cosines[NEARBY], cosines[TEXT]) < OFF_TOPIC:
            is_clear = cosines[OWN_TOPIC] > CLEAR_OWN_TOPIC
            yield row, f"{about}, and this entity {f'is closer to {own_topic}' if is_clear else 'is not'}"
