import pytest

from linkwalk import Mention, Options
from linkwalk.linking.mentions.coreference import WAYS
from linkwalk.linking.methods import method_for
from linkwalk.linking.pieces import Piece


@pytest.mark.parametrize(
    ("longer", "short", "how"),
    [
        ("Ada Quill", "Quill", "surname"),
        ("Ada Quill Jr.", "Quill", "surname"),
        ("Ada Quill", "Quill's", "surname"),
        ("Ada Quill", "Mrs. Quill", "surname"),
        ("Borealis Shipping Corp", "Borealis", "first_words"),
        ("Borealis Corp", "Borealis", "same"),
        ("Office of Fair Trading", "OFT", "acronym"),
        ("North Harbour Rovers", "Rovers", "last_words"),
        ("Office of Fair Trading", "oft", None),
        ("Bank of America", "America", None),
        ("Utica, Ohio", "Ohio", None),
    ],
)
def test_how_a_short_name_stands_for_a_longer_one(sample_in_memory, longer, short, how):
    piece = Piece("", [Mention(longer), Mention(short)], [0, 1])
    batch = method_for(sample_in_memory, Options()).find_mentions(sample_in_memory, [piece])
    found = zip(*batch.antecedents, strict=True)
    assert [(heir, source, WAYS[way]) for heir, source, way in found] == ([(1, 0, how)] if how else [])
