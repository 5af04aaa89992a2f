"""Lets a test's imports take over the ids and the empty indexes of an earlier test's generations.

Neo4j forgets all its query plans when an index is made or dropped, and a generation's queries name its own label.
Planning would otherwise be most of a small import's time.
"""

import secrets
from contextlib import contextmanager
from dataclasses import replace

import pytest

from linkwalk_loader.publishing.generations import Generations
from tests.support.graphs import query

CLEARING = """
OPTIONAL MATCH (generation:LinkwalkGeneration {kb: $kb})
WITH collect(generation.id) AS ids, collect(CASE WHEN generation.encoded_names THEN generation.id END) AS encoded
OPTIONAL MATCH (node)
WHERE node.kb = $kb OR node.name = $kb OR node.generation IN ids
   OR any(id IN ids WHERE 'LinkwalkPages_' + id IN labels(node))
DETACH DELETE node
RETURN DISTINCT ids, encoded"""


class SpareGenerations:
    def __init__(self, database):
        self._database = database
        self._spare = set()
        self._taken = set()

    def clear(self, kb):
        """Deletes a knowledge base but for its indexes, and keeps its generations' ids."""
        ((ids, encoded),) = query(self._database, CLEARING, kb=kb)
        for generation in encoded:
            self._database.rows("load/drop_meaning_index", generation)
        still_in_use = {generation for (generation,) in self._database.rows("read/generation_ids")}
        self._spare |= {*ids, *self._taken} - still_in_use
        self._taken.clear()

    @contextmanager
    def in_use(self):
        """Meanwhile a new generation gets a spare id, and one that is removed leaves its indexes."""
        plain = Generations.new

        def new(generations):
            generation = plain(generations)
            chosen = min(self._spare, default=generation.id)
            self._spare.discard(chosen)
            self._taken.add(chosen)
            revision_id = secrets.token_hex(8)  # caches then see that it is another generation
            return replace(generation, id=chosen, revision_id=revision_id)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Generations, "new", new)
            patch.setattr("linkwalk_loader.publishing.generations.INDEXES", ())
            yield
