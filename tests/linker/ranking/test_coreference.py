import pytest

from linkwalk import Mention
from linkwalk.candidates.slots import Slot
from linkwalk.ranking.coreference import antecedents
from linkwalk.text.names import normalise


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
def test_how_a_short_name_stands_for_a_longer_one(longer, short, how):
    slots = [Slot(Mention(text), normalise(text), (place,), ()) for place, text in enumerate((longer, short))]
    assert antecedents(slots) == [[], [(0, how)] if how else []]
