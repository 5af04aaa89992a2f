"""Whether the entity is the kind of thing that the words beside the mention suggest."""

import numpy as np

from linkwalk.ranking.view import Features, View
from linkwalk.store.extract.tables import BIOGRAPHY, ORGANISATION, PERSON, PLACE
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
    return {
        "typed": typed & ~view.slot("lower_case"),
        "type_fits": (view.entity("marks") | PERSON * is_person) & suggested[slots] > 0,
        "not_a_firm": is_firm[slots] & (view.candidates.similarity < 1) & (is_person | only_a_place),
        "same_person": is_person
        * np.max([view[way] for way in ("surname", "last_words", "first_words")], axis=0),
    }
