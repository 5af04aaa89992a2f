"""How close the entity's profile is in meaning to the words round its mention, and to the whole text."""

from typing import NamedTuple

import numpy as np

from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.nearness import HALF_DISTANCE, Placed
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import add_scaled, dot, kernel, kernel_function, non_allocating
from linkwalk.runtime.ragged import holds, list_of
from linkwalk.text.topics import topic_vectors
from linkwalk.text.word_vectors import DIRECTION_LENGTH, WordVectors

REACH = 24  # words on either side of a mention
TOUCHING = 3  # words on either side
VAGUE = 8.0  # a length that is added to each sum of words, so that a few plain words come close to nothing
# The columns of `Fits.cosines`. A profile's are with the nearby words, the text, the closest nearby word, the topic
# of those words, and its own closest topic. The last two are of the nearby words: with that topic, and with their own.
# `BESIDE` is with the words that touch the name, as a role does, and `BESIDE_CLASH` says how much better those fit
# another topic than the profile's.
NEARBY, TEXT, WORD, TOPIC, OWN_TOPIC, ON_OWN_TOPIC, TOPICAL, BESIDE, BESIDE_CLASH = range(9)
FEATURES = (
    "has_profile", "nearby_fit", "text_fit", "word_fit", "topic_fit", "topical", "off_topic", "nearby_fit_lag",
    "text_fit_lag", "own_topic_fit", "topic_clash", "beside_fit", "beside_clash",
)  # fmt: skip


class Fits(NamedTuple):
    """A row of cosines for each candidate, which are 0 with no profile, with its mention's topic and its own."""

    cosines: Floats
    topics: Ints
    own_topics: Ints


def profiles(table: FeatureTable) -> Inputs:
    """Describe the cosines. An entity with no profile gets zeros, which are no evidence for it or against it."""
    vectors = table.kb.about.word_vectors
    if not (vectors and len(table.profiles.values)):
        return Inputs.zeros(FEATURES, len(table))
    return _described(
        len(table), table.starts, 3 * fits_of(table, vectors).cosines, table.profiles.sizes, table.trust
    )


@feature_kernel
def _described(features: Array, starts: Ints, cosines: Floats, profiles: Ints, trust: Floats) -> None:
    for group in range(len(starts) - 1):
        best_nearby = best_text = 0.0
        for row in range(starts[group], starts[group + 1]):
            best_nearby = max(best_nearby, cosines[row, NEARBY] * trust[row])
            best_text = max(best_text, cosines[row, TEXT] * trust[row])
        for row in range(starts[group], starts[group + 1]):
            if profiles[row]:
                own = features[row]
                nearby, text, word, topic, own_topic, on_own_topic, topical = cosines[row, :BESIDE]
                beside, beside_clash = cosines[row, BESIDE:]
                own.has_profile = True
                own.nearby_fit, own.text_fit, own.word_fit = nearby, text, word
                own.topic_fit, own.topical = topic * topical, topical
                own.off_topic = max(topical - max(nearby, text), 0)
                own.nearby_fit_lag = min(nearby - best_nearby, 0)
                own.text_fit_lag = min(text - best_text, 0)
                own.own_topic_fit = own_topic * on_own_topic
                own.topic_clash = (own_topic - topic) * (topical - on_own_topic) * topical
                own.beside_fit, own.beside_clash = beside, beside_clash


def fits_of(table: FeatureTable, vectors: WordVectors) -> Fits:
    """Compare each candidate that has a profile with its text."""
    batch, passage, stored = table.batch, table.batch.passage, table.profiles
    is_asked = np.bincount(table.pieces, stored.sizes, len(batch.pieces)) > 0
    of_words, rows = vectors.of_words(
        passage.words, is_asked[passage.text_of] & ~passage.table.is_outside, passage.table.opens
    )
    text = _Text(of_words, rows, passage.words.codes, passage.firsts, passage.stops)
    return Fits(
        *_compared(text, batch.placed, table.groups, stored.starts, stored.values, topic_vectors(vectors))
    )


class _Text(NamedTuple):
    vectors: Floats
    rows: Ints
    codes: Ints
    firsts: Ints
    stops: Ints


@kernel
def _compared(
    text: _Text, mentions: Placed, groups: Ints, starts: Ints, stored: Array, topics: Floats
) -> tuple[Floats, Ints, Ints]:
    cosines = np.zeros((len(groups), BESIDE_CLASH + 1), np.float32)
    best_topics, own_topics = np.full(len(groups), -1), np.full(len(groups), -1)
    whole = np.zeros(topics.shape[1], np.float32)
    rest = np.zeros(topics.shape[1], np.float32)
    nearby = np.zeros(topics.shape[1], np.float32)
    profile = np.zeros(topics.shape[1], np.float32)
    words, weights = np.zeros(0, np.int64), np.zeros(0, np.float32)
    beside = np.zeros(topics.shape[1], np.float32)
    group, piece, topic, beside_topical = -1, -1, 0, np.float32(0)
    for row in range(len(groups)):
        if starts[row] == starts[row + 1]:
            continue
        if mentions.pieces[groups[row]] != piece:
            piece = mentions.pieces[groups[row]]
            whole[:] = 0
            for word in range(text.firsts[piece], text.stops[piece]):
                add_scaled(whole, text.vectors[text.rows[word]], np.float32(1))
        if groups[row] != group:
            group = groups[row]
            words, weights = _read_round(text, mentions, group, whole, rest, nearby, beside)
            topic = _closest(topics, nearby)
            beside_topical = dot(beside, topics[_closest(topics, beside)])
        for column in range(len(profile)):
            profile[column] = stored[starts[row], column] / DIRECTION_LENGTH
        cosines[row, NEARBY] = dot(profile, nearby)
        cosines[row, TEXT] = dot(profile, rest)
        cosines[row, TOPIC] = dot(profile, topics[topic])
        best_topics[row], own_topics[row] = topic, _closest(topics, profile)
        cosines[row, OWN_TOPIC] = dot(profile, topics[own_topics[row]])
        cosines[row, ON_OWN_TOPIC] = dot(nearby, topics[own_topics[row]])
        cosines[row, TOPICAL] = dot(nearby, topics[topic])
        cosines[row, BESIDE] = dot(profile, beside)
        best_fit = max(cosines[row, BESIDE], dot(beside, topics[own_topics[row]]))
        cosines[row, BESIDE_CLASH] = 3 * beside_topical * np.maximum(beside_topical - best_fit, 0)
        for number in range(len(words)):
            fit = weights[number] * dot(profile, text.vectors[text.rows[words[number]]])
            cosines[row, WORD] = max(cosines[row, WORD], fit)
    return cosines, best_topics, own_topics


@non_allocating
def _closest(topics: Floats, vector: Floats) -> int:
    closest, highest = 0, np.float32(-np.inf)
    for number in range(len(topics)):
        product = dot(topics[number], vector)
        if product > highest:
            closest, highest = number, product
    return closest


@kernel_function
def _read_round(
    text: _Text, mentions: Placed, group: int, whole: Floats, rest: Floats, nearby: Floats, beside: Floats
) -> tuple[Ints, Floats]:
    """Fill in the vectors of the `rest` of a group's text, and of the words `nearby` and `beside`, less its name.

    Return those words, each with a weight that falls with its distance and scales its vector to about length 1.
    """
    first, stop = text.firsts[mentions.pieces[group]], text.stops[mentions.pieces[group]]
    own_codes = list_of(mentions.words, group)
    occurrences = list_of(mentions.occurrences, group)
    words = np.empty(2 * REACH * len(occurrences), np.int64)
    weights, count = np.empty(len(words), np.float32), 0
    nearby[:] = 0
    beside[:] = 0
    for column in range(len(rest)):
        rest[column] = whole[column]
    for word in range(first, stop):
        if holds(own_codes, text.codes[word]):
            add_scaled(rest, text.vectors[text.rows[word]], np.float32(-1))
        elif text.rows[word]:
            distance = REACH
            for occurrence in range(len(occurrences)):
                gap = max(occurrences[occurrence, 0] - word - 1, word - occurrences[occurrence, 1])
                distance = min(distance, gap if gap >= 0 else REACH)
            if distance < REACH:
                vector, closeness = text.vectors[text.rows[word]], 1 / (1 + distance / HALF_DISTANCE)
                add_scaled(nearby, vector, np.float32(closeness))
                add_scaled(beside, vector, np.float32((distance < TOUCHING) / (1 + distance / 2)))
                words[count] = word
                weights[count] = np.sqrt(closeness) / (np.sqrt(dot(vector, vector)) + VAGUE / 2)
                count += 1
    for sums in (rest, nearby, beside):
        length = np.sqrt(dot(sums, sums)) + VAGUE
        for column in range(len(sums)):
            sums[column] /= length
    return words[:count], weights[:count]
