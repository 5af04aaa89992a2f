"""Whether the entity is the kind of thing that the words beside the mention suggest."""

import numpy as np

from linkwalk.mentions.usage import name_share, usage
from linkwalk.ranking.view import Features, View
from linkwalk.store.extract.tables import BIOGRAPHY, LOWER_CASE, ORGANISATION, PERSON, PLACE
from linkwalk.text.language import FIRM, HONORIFIC, PLACE_CUE, marked


def kinds(view: View) -> Features:
    context, slots = view.context, view.candidates.slots
    own = np.append(context.written.codes, 0)
    several = np.diff(context.written.firsts) > 1
    is_firm = several & marked(own[context.written.firsts[1:] - 1], FIRM)
    suggested = ORGANISATION * is_firm | PERSON * (
        several & marked(own[context.written.firsts[:-1]], HONORIFIC)
    )
    codes = np.append(context.passage.words.codes, 0)
    before, after = codes[context.spans[:, 0] - 1], codes[context.spans[:, 1]]
    cues = (
        PLACE * marked(before, PLACE_CUE)
        | PERSON * marked(before, HONORIFIC)
        | ORGANISATION * marked(after, FIRM)
    )
    np.bitwise_or.at(suggested, context.occurrences[:, 0], cues)

    typed = view.has(PERSON | PLACE | ORGANISATION)
    is_person = view.has(PERSON) | (view.has(BIOGRAPHY) & ~typed)
    only_a_place = view.has(PLACE) & ~view.has(ORGANISATION)
    # The fruit is seldom what a capitalised "Apple" means.
    is_word = name_share(usage(view.extract, context.names.name_keys)) < 0.5
    is_concept = (view["title"] > 0) & view.has(LOWER_CASE) & ~typed & ~view.slot("lower_case")
    return {
        "common_noun": is_word[slots] & is_concept & context.passage.cased,
        "typed": typed & ~view.slot("lower_case"),
        "type_fits": (view.entity("marks") | PERSON * is_person) & suggested[slots] > 0,
        "not_a_firm": is_firm[slots] & (view.candidates.similarity < 1) & (is_person | only_a_place),
        "same_person": is_person
        * np.max([view[way] for way in ("surname", "last_words", "first_words")], axis=0),
    }
