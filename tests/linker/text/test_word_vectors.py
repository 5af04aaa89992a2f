from unicodedata import normalize

from linkwalk.text.language import language_of
from linkwalk.text.word_vectors import vectors_for


def test_a_word_has_one_vector_however_its_accents_are_encoded():
    english = language_of("en")
    texts = [normalize(form, "a café in Zürich") for form in ("NFC", "NFD")]
    composed, decomposed = vectors_for(english).of_texts(english.read(texts))
    assert composed.any()
    assert composed.tolist() == decomposed.tolist()
