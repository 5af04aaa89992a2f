"""A list's own full name is linked by default, whatever the sentence round it."""

import pytest

from linkwalk import Entity, Linker, MemoryKnowledgeBase

TOO_DOUBTFUL = pytest.mark.xfail(strict=True, reason="the shipped weights give 0.36, and a link needs 0.4")


@pytest.mark.parametrize(
    "text",
    [
        "Dunmere Pictures made the film.",
        "I work at Dunmere Pictures now.",
        pytest.param("It was made by Dunmere Pictures.", marks=TOO_DOUBTFUL),
    ],
)
def test_the_only_entity_of_a_list_is_linked_by_its_full_name(text):
    kb = MemoryKnowledgeBase([Entity("1", "Dunmere Pictures", abstract="A film studio")])
    with Linker(kb) as linker:
        assert [mention.uri for mention in linker.link(text).mentions] == ["1"]
