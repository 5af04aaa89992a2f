"""The compiled kernels that read the words round a name, each beside a brute-force twin."""

from random import Random

import numpy as np
import pytest

from linkwalk import Mention, Options
from linkwalk.linking.features.signals import profiles
from linkwalk.linking.mentions.nearness import FAR, HALF_DISTANCE, SENTENCE_DISTANCE, nearest_of_each
from linkwalk.linking.methods import method_for
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.runtime.clock import Clock
from linkwalk.runtime.searching import closest_rows
from linkwalk.text.topics import topic_vectors
from linkwalk.text.word_vectors import DIRECTION_LENGTH

NAMES, WORDS = (
    ["Page", "Mercury", "Paris"],
    "guitar planet the of river search band orbit ended. Then".split(),
)


def random_table(kb, seed):
    random, pieces = Random(seed), []
    for _ in range(3):
        text, mentions = "", []
        for word in ["Page", *random.choices(NAMES + WORDS * 3, k=60)]:
            mentions += [Mention(word, len(text), len(text) + len(word))] * (word in NAMES)
            text += f"{word} "
        pieces.append(Piece(text, mentions, range(len(mentions))))
    method = method_for(kb, Options(preset="fast"))
    return solve(method.find_mentions(kb, pieces), kb, method, Clock())[0].table


def own_words(batch, group):
    return batch.occurrence_words[batch.occurrences[:, 0] == group, 0].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_nearest_word_is_that_of_the_definition(sample_in_memory, seed):
    batch = random_table(sample_in_memory, seed).batch
    passage, codes = batch.passage, batch.passage.words.codes
    places = np.arange(len(passage)) + SENTENCE_DISTANCE * passage.table.opens.cumsum()
    asked = passage.words.language.read([*WORDS, "absent"]).codes
    for group, piece in enumerate(batch.groups.pieces):
        expected = []
        for code in asked:
            words = np.flatnonzero((codes == code) & (passage.text_of == piece))
            gaps = [
                min(abs(places[word] - places[own]) - 1, FAR)
                for word in words
                for own in own_words(batch, group)
            ]
            expected.append(1 / (1 + min(gaps) / HALF_DISTANCE) if gaps else 0)
        nearest, closeness = nearest_of_each(
            batch.word_phrases, batch.placed, np.full(len(asked), group), asked
        )
        assert closeness == pytest.approx(expected)
        assert (codes[nearest] == asked)[closeness > 0].all()


@pytest.mark.parametrize("seed", range(3))
def test_a_profiles_cosines_are_those_of_the_definition(sample_in_memory, seed):
    table, vectors = random_table(sample_in_memory, seed), sample_in_memory.about.word_vectors
    batch, passage, topics = table.batch, table.batch.passage, topic_vectors(vectors)
    distinct, rows = vectors.of_words(passage.words, ~passage.table.is_outside, passage.table.opens)
    words, cosines = distinct[rows], profiles.fits_of(table, vectors).cosines
    assert table.profiles.sizes.sum() > 9 and not cosines[table.profiles.sizes == 0].any()
    for row in table.profiles.sizes.nonzero()[0]:
        group, profile = table.groups[row], table.profiles[row][0] / DIRECTION_LENGTH
        is_read = (passage.text_of == table.pieces[row]) & ~np.isin(passage.words.codes, batch.written[group])
        gaps = abs(np.arange(len(passage))[:, None] - own_words(batch, group)).min(axis=1) - 1
        closeness = is_read * (gaps < profiles.REACH) / (1 + gaps / HALF_DISTANCE)
        touching = is_read * (gaps < profiles.TOUCHING) / (1 + gaps / 2)
        totals = closeness @ words, is_read @ words, touching @ words
        nearby, text, beside = (total / (np.linalg.norm(total) + profiles.VAGUE) for total in totals)
        topical = (topics @ beside).max()
        word = np.sqrt(closeness) * (words @ profile) / (np.linalg.norm(words, axis=1) + profiles.VAGUE / 2)
        topic, own = topics[np.argmax(topics @ nearby)], topics[np.argmax(topics @ profile)]
        expected = (
            profile @ nearby,
            profile @ text,
            word.max(),
            profile @ topic,
            profile @ own,
            nearby @ own,
            nearby @ topic,
            profile @ beside,
            3 * topical * max(topical - max(profile @ beside, own @ beside), 0),
        )
        assert cosines[row] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_closest_rows_are_those_of_a_full_sort(seed):
    random = np.random.default_rng(seed)
    first, second, asked = (random.integers(-127, 128, (count, 16), np.int8) for count in (50, 9, 4))
    rows = np.flatnonzero(random.random(59) < 0.8)
    products = asked.astype(int) @ np.vstack([first, second])[rows].T
    assert (
        closest_rows(first, second, rows, asked, 5) == rows[np.argsort(-products, kind="stable")[:, :5]]
    ).all()
