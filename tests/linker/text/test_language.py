from random import Random

import numpy as np
import pytest

from linkwalk.text.language import _WordTable, language_of
from linkwalk.text.word_vectors import vectors_for

ENGLISH = language_of("en")
# The two Thue-Morse words of this length collide under any polynomial hash of 64 bits.
COLLIDING = ["".join(letters[place.bit_count() % 2] for place in range(2048)) for letters in ("ab", "ba")]


def test_a_word_lends_nothing_to_another_with_its_hash():
    together = ENGLISH.read(COLLIDING)
    assert len(set(together.tokens.hashes.tolist())) == 1
    initials = _WordTable(lambda words: np.array([ord(word[0]) for word in words]))
    assert initials.keys_of(together).tolist() == [ord("a"), ord("b")]
    assert initials.keys_of(ENGLISH.read(COLLIDING[1:])).tolist() == [ord("b")]
    vectors = vectors_for(ENGLISH)
    assert vectors.of_texts(together)[1].tolist() == vectors.of_texts(ENGLISH.read(COLLIDING[1:]))[0].tolist()


@pytest.mark.parametrize(("earlier", "word"), [("TNFalpha", "TNFα"), ("βs", "betas")])
def test_another_spelling_in_an_earlier_text_does_not_change_a_words_root(earlier, word):
    assert ENGLISH.read([earlier, word]).roots[1] == ENGLISH.read([word]).roots[0]


def test_words_share_a_spelling_when_they_are_written_alike():
    random = Random(0)
    written = ["".join(random.choices("aAáb", k=random.randint(1, 3))) for _ in range(300)]
    assert ENGLISH.read(written).spellings.tolist() == list(map(written.index, written))
