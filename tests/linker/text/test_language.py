import numpy as np

from linkwalk.text.language import _WordTable, language_of


def test_a_remembered_word_lends_nothing_to_another_with_its_hash():
    # The two Thue-Morse words of this length collide under any polynomial hash of 64 bits.
    word = "".join("ab"[place.bit_count() % 2] for place in range(2048))
    first, second = (language_of("en").read([text]) for text in (word, word.translate({97: 98, 98: 97})))
    assert first.tokens.hashes.tolist() == second.tokens.hashes.tolist()
    initials = _WordTable(lambda words: np.array([ord(word[0]) for word in words]))
    assert [initials.keys_of(words).tolist() for words in (first, second)] == [[ord("a")], [ord("b")]]
