from hypothesis import given
from hypothesis import strategies as st

from linkwalk import Mention
from linkwalk.linking.mentions.context import context_mentions
from linkwalk.linking.pieces import Piece
from linkwalk.text.language import language_of
from linkwalk.text.passage import Passage

TEXT = "Yesterday the Bank of England met Google. Later, in Texas, Page spoke. The chairman is Larry Page."
PAGE = Mention("Page", TEXT.index("Page"), TEXT.index("Page") + 4)


def context(text, mention, limit):
    return context_mentions(Passage(language_of("en"), [text], [0]), [Piece(text, [mention], [0])], limit)[0]


def test_a_name_that_spells_the_mention_out_comes_first_and_then_the_nearest():
    assert [mention.text for mention in context(TEXT, PAGE, 9)] == [
        "Larry Page",
        "Texas",
        "Google",
        "Bank of England",
    ]
    assert [mention.text for mention in context(TEXT, PAGE, 1)] == ["Larry Page"]


@given(st.text("ABab .'&\n🎸É", max_size=60))
def test_offsets_give_the_text(text):
    for mention in context(text, Mention("x"), 9):
        assert text[mention.start : mention.end] == mention.text
