"""Whether the entity is the kind of thing that the words beside the mention suggest."""

import numpy as np

from linkwalk.kb.schema import BIOGRAPHY, HAS_COMMA, LOWER_CASE, ORGANISATION, PERSON, PLACE
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.spans.usage import name_share, usage, word_rarity
from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.ragged import maxima
from linkwalk.text.casing import FAMILY_NAME, WHOLE
from linkwalk.text.encoder import unit
from linkwalk.text.language import FIRM, HONORIFIC, PLACE_CUE, language_of, marked
from linkwalk.text.topics import towards_places

_THE = language_of("en").read(["the"]).codes[0]


def kinds(table: FeatureTable) -> Features:
    """Describe the kind of each entity, and the kind that the mention and its neighbours suggest."""
    batch, groups, written = table.batch, table.groups, table.batch.written
    own = np.append(written.values, 0)
    several = written.sizes > 1
    is_firm = several & marked(own[written.starts[1:] - 1], FIRM)
    has_title = several & marked(own[written.starts[:-1]], HONORIFIC)
    suggested = ORGANISATION * is_firm | PERSON * has_title
    codes = batch.passage.words.codes
    before, after = codes[batch.occurrence_words[:, 0] - 1], codes[batch.occurrence_words[:, 1]]
    cues = (
        PLACE * marked(before, PLACE_CUE)
        | PERSON * marked(before, HONORIFIC)
        | ORGANISATION * marked(after, FIRM)
    )
    np.bitwise_or.at(suggested, batch.occurrences[:, 0], cues)
    suggested[is_firm] &= ~PLACE  # "from" does not make a place of a name that ends in "Ltd"

    typed = table.has(PERSON | PLACE | ORGANISATION)
    is_person = table.has(PERSON) | (table.has(BIOGRAPHY) & ~typed)
    only_a_place = table.has(PLACE) & ~table.has(ORGANISATION)
    # The fruit is seldom what a capitalised "Apple" means.
    counts = usage(table.kb, batch.name_keys)
    is_word = name_share(counts) < 0.5
    after_the = maxima(batch.occurrences[:, 0], before == _THE, len(several))[groups]
    family_name = np.minimum(np.log1p(counts[:, FAMILY_NAME]) / 3, 1)[groups]
    is_concept = (table["title"] > 0) & table.has(LOWER_CASE) & ~typed & ~batch.groups.lower_case[groups]
    usual_place = _usual_place(table)
    stands_alone = np.log((counts[:, WHOLE] + 1) / (counts[:, FAMILY_NAME] + 1)) / 3
    own_words = batch.names.written
    rare_name = own_words.by_text(own_words.codes).totals(word_rarity(table.kb, own_words.tokens.hashes))
    rare_name = np.log1p(rare_name[batch.groups.names])
    return {
        "common_noun": is_word[groups] & is_concept & batch.passage.cased[table.pieces],
        "typed": typed & ~batch.groups.lower_case[groups],
        "person": is_person,
        "place": table.has(PLACE | HAS_COMMA) & ~is_person,
        "concept": table.has(LOWER_CASE) & ~typed,
        "usual_place": usual_place,
        "usual_place_as_person": usual_place * is_person,
        "person_at_place_cue": is_person & (suggested[groups] & (PLACE | PERSON) == PLACE),
        "stands_alone": stands_alone[groups] * is_person * ~several[groups],
        "rare_name": rare_name[groups],
        "one_word": ~several[groups],
        "ordinary_word": is_word[groups],
        "after_the": after_the,
        "person_after_the": is_person * after_the,
        "place_cue": suggested[groups] & PLACE > 0,
        "person_cue": suggested[groups] & PERSON > 0,
        "with_that_surname": family_name * table["ends_title"] * ~several[groups],
        "few_names": 1 / np.sqrt(1 + np.bincount(batch.groups.pieces, batch.groups.weights))[table.pieces],
        "type_fits": (table.marks | PERSON * is_person) & suggested[groups] > 0,
        "not_a_firm": is_firm[groups] & (table.candidates.similarity < 1) & (is_person | only_a_place),
        "same_person": is_person
        * np.max([table[way] for way in ("surname", "last_words", "first_words")], axis=0),
    }


def _usual_place(table: FeatureTable) -> Floats:
    """Return how much more each mention's own words are like a place's name than like a person's."""
    vectors = table.kb.about.word_vectors
    if not vectors:
        return np.zeros(len(table), np.float32)
    names = unit(vectors.of_texts(table.batch.names.written))
    return np.asarray(3 * (names * towards_places(vectors)).sum(axis=1)[table.names])
