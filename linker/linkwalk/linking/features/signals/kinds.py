"""Whether the entity is the kind of thing that the words beside the mention suggest."""

import numpy as np

from linkwalk.kb.schema import BIOGRAPHY, HAS_COMMA, LOWER_CASE, ORGANISATION, PERSON, PLACE
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.nearness import Placed
from linkwalk.linking.spans.usage import Usage, usage, word_rarity
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.ragged import list_of
from linkwalk.text.casing import FAMILY_NAME, WHOLE
from linkwalk.text.encoder import unit
from linkwalk.text.language import FIRM, HONORIFIC, PLACE_CUE, language_of
from linkwalk.text.topics import towards_places

_THE = language_of("en").read(["the"]).codes[0]
_OF_MENTIONS = (
    "usual_place",
    "rare_name",
    "one_word",
    "ordinary_word",
    "after_the",
    "place_cue",
    "person_cue",
    "few_names",
)


def kinds(table: FeatureTable) -> Inputs:
    """Describe the kind of each entity, and the kind that the mention and its neighbours suggest."""
    batch, groups, words = table.batch, table.batch.groups, table.batch.names.written
    rarity = words.by_text(words.codes).totals(word_rarity(table.kb, words.tokens.hashes))[groups.names]
    crowds = np.bincount(groups.pieces, groups.weights)[groups.pieces]
    used = usage(table.kb, batch.name_keys)
    of_mentions = _of_mentions(
        len(batch), batch.placed, batch.passage.words.codes, used, rarity, crowds, _usual_place(table)
    )
    of_mentions = of_mentions.take(table.groups)
    columns = (
        table.marks,
        table.candidates.similarity,
        groups.lower_case[table.groups],
        batch.passage.cased[table.pieces],
    )
    earlier = table["routes"], table["names"], table["references"], table["forms"]
    of_entities = _of_entities(len(table), of_mentions.records(), columns, earlier)
    return of_entities.beside(of_mentions.columns(_OF_MENTIONS))


@feature_kernel
def _of_mentions(
    features: Array,
    placed: Placed,
    codes: Ints,
    used: Usage,
    rarity: Array,
    crowds: Array,
    usual_place: Floats,
) -> None:
    for group, own in enumerate(features):
        words, counts = list_of(placed.words, group), used.counts[group]
        is_firm = len(words) > 1 and words[-1] & FIRM != 0
        own.firm = own.firm_cue = is_firm
        own.person_cue = len(words) > 1 and words[0] & HONORIFIC != 0
        for first, stop in list_of(placed.occurrences, group):
            # "from" makes no place of a name that ends in "Ltd".
            if codes[first - 1] & PLACE_CUE and not is_firm:
                own.place_cue = True
            own.person_cue = own.person_cue > 0 or codes[first - 1] & HONORIFIC != 0
            own.firm_cue = own.firm_cue > 0 or codes[stop] & FIRM != 0
            own.after_the = own.after_the > 0 or codes[first - 1] == _THE
        own.one_word = len(words) <= 1
        own.ordinary_word = used.name_share[group] < 0.5
        own.rare_name = np.log1p(rarity[group])
        own.few_names = 1 / np.sqrt(1 + crowds[group])
        own.usual_place = usual_place[group]
        own.surname = own.one_word * min(np.log1p(counts[FAMILY_NAME]) / 3, 1)
        own.alone = own.one_word * np.log((counts[WHOLE] + 1) / (counts[FAMILY_NAME] + 1)) / 3


@feature_kernel
def _of_entities(
    features: Array, mentions: Array, columns: tuple[Array, ...], earlier: tuple[Array, ...]
) -> None:
    all_marks, similarity, is_lower_case, is_cased = columns
    routes, names, references, forms = earlier
    for row, own in enumerate(features):
        marks, mention, reference = all_marks[row], mentions[row], references[row]
        is_typed = marks & (PERSON | PLACE | ORGANISATION) != 0
        is_person = marks & PERSON != 0 or (marks & BIOGRAPHY != 0 and not is_typed)
        own.typed = is_typed and not is_lower_case[row]
        # "Paris, Texas" is a place, and "Failure, Kidney" is not.
        is_place = marks & PLACE != 0 or (marks & HAS_COMMA != 0 and not forms[row].term)
        own.place = is_place and not is_person
        own.concept = marks & LOWER_CASE != 0 and not is_typed
        if is_cased[row] and not is_lower_case[row]:  # the fruit is seldom what a capitalised "Apple" means
            own.common_noun = own.concept * routes[row].title * mention.ordinary_word
        own.with_that_surname = mention.surname * names[row].ends_title
        cued = mention.person_cue * is_person + mention.place_cue * (marks & PLACE)
        own.type_fits = cued + mention.firm_cue * (marks & ORGANISATION) > 0
        if similarity[row] < 1 and (is_person or marks & (PLACE | ORGANISATION) == PLACE):
            own.not_a_firm = mention.firm
        if is_person:
            own.person = True
            own.usual_place_as_person = mention.usual_place
            own.person_at_place_cue = mention.place_cue * (1 - mention.person_cue)
            own.stands_alone = mention.alone
            own.person_after_the = mention.after_the
            own.same_person = max(reference.surname, reference.last_words, reference.first_words)


def _usual_place(table: FeatureTable) -> Floats:
    """Return how much more each mention's own words are like a place's name than like a person's."""
    vectors = table.kb.about.word_vectors
    if not vectors:
        return np.zeros(len(table.batch), np.float32)
    names = unit(vectors.of_texts(table.batch.names.written))
    return np.asarray(3 * (names * towards_places(vectors)).sum(axis=1)[table.batch.groups.names])
