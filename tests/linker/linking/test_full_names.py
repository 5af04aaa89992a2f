"""A list's own full name is linked by default, whatever the sentence round it."""

import pytest

from linkwalk import Entity, Linker, MemoryKnowledgeBase


@pytest.mark.parametrize(
    "text",
    [
        "Dunmere Pictures made the film.",
        "I work at Dunmere Pictures now.",
        "It was made by Dunmere Pictures.",
    ],
)
def test_the_only_entity_of_a_list_is_linked_by_its_full_name(text):
    kb = MemoryKnowledgeBase([Entity("1", "Dunmere Pictures", abstract="A film studio")])
    with Linker(kb) as linker:
        assert [mention.uri for mention in linker.link(text).mentions] == ["1"]
