"""Makes samples in which a listed firm stands inside a longer run of capitalised words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.text.word_lists import FIRM_WORDS
from linkwalk_client.documents import Document, Mention
from linkwalk_client.results import Entity
from workshop.gum import Tagged
from workshop.samples import Sample, size_between, some

_LEGAL_FORMS = (
    "Company",
    "Company",
    "Incorporated",
    "Corporation",
    "Limited",
    "Inc.",
    "Ltd",
    "LLC",
    "Co.",
    "Holdings Ltd",
)
_STRANGER = "stranger"
# The frames are model-written. One with several slots is a row of a table that has lost its cells' borders.
_FRAMES = """
    {firm} bought a rival.|{firm} has moved to {place}.|{firm} will open in {place}.
    {legal} said so.|The {legal} agreed.
    The {legal} has announced a recall.|We signed with {legal} last spring.|The {legal} denied it.
    Pay {legal} by Friday.|They work for the {legal} in {place}.|A spokesman for {legal} would not comment.
    {legal} employs {number} people.|They bought a {firm} {product} last year.
    The {firm} {product} was delivered late.|See the {firm} {product} for details.
    Our {firm} {product} stopped working on Monday.|It replaces {firm} {product}.
    Is the {firm} {product} still sold?|This is described in {firm} {product}, which is out of date.
    Two {firm} {product} units were sent to {place}.|{date} {legal} {place} {number} {product}
    {legal} {place} {number} {product}|{number} {place} {legal} {product} {date}
    {date} {firm} {place} {product}|{firm} {place} {number}|{place} {firm} {date} {product}
"""


class LongerRuns:
    """Draws firms and towns from one graph, and the words of products from the common nouns of some texts."""

    def __init__(self, kb: KnowledgeBase, documents: Sequence[Tagged], random: Random) -> None:
        self._random = random
        rows = kb.entities.all_rows()
        rows = rows[kb.entities.marks(rows) & (schema.ORGANISATION | schema.PLACE) > 0]
        entities = kb.entities.described(rows[np.argsort(kb.entities.link_key(rows), kind="stable")])
        self._firms, self._towns = (
            [entity for entity in entities if kind in entity.types and re.fullmatch(pattern, entity.label)]
            for kind, pattern in (("Organisation", "[A-Z][a-z]{4,}"), ("Place", "[A-Z][a-z]+( [A-Z][a-z]+)?"))
        )
        self._nouns = [
            token.form.title()
            for document in documents
            for token in document.tokens
            if token.tag in ("NN", "JJ")
            and re.fullmatch("[a-z]{4,}", token.form)
            and token.form not in FIRM_WORDS
        ]

    def listed(self, count: int) -> Sample:
        """Return a list of firms and towns, and so many lines. Some of the names in those are not listed."""
        random = self._random
        firms, towns = (
            some(pool, size_between(2, 300, random), random) for pool in (self._firms, self._towns)
        )
        is_typed, has_towns = random.random() < 0.5, random.random() < 0.7
        firms = [self._perhaps_longer(firm) for firm in firms]
        strangers = [random.choice(self._firms)]
        if is_typed:  # a firm that is called after a town is not that town
            strangers += [
                Entity(_STRANGER, town.label) for town in random.choices(towns, k=len(firms) // 2 + 1)
            ]
        golds = [self._line([*firms, *firms, *strangers], towns) for _ in range(count)]
        if random.random() < 0.25:  # a register has the legal forms, which most texts leave out
            golds = [gold for gold in golds if not any(map(_ends_in_form, gold.mentions))]
            firms = [replace(firm, label=f"{firm.label} {random.choice(_LEGAL_FORMS)}") for firm in firms]
        entities = [*firms, *towns * has_towns]
        return Sample(
            [Entity(entity.uri, entity.label, entity.types * is_typed) for entity in entities], golds
        )

    def in_the_graph(self, count: int) -> list[Gold]:
        """Return about so many lines for the whole graph, in half of which a firm is called after a town."""
        golds = []
        for _ in range(2 * count):
            namesake = Entity(_STRANGER, self._random.choice(self._towns).label)
            gold = self._line([self._random.choice(self._firms), namesake], self._towns)
            if any(map(_ends_in_form, gold.mentions)):
                golds.append(replace(gold, uris=[[] if _STRANGER in uris else uris for uris in gold.uris]))
        return golds

    def _perhaps_longer(self, firm: Entity) -> Entity:
        trade = self._random.choice(self._nouns) + self._random.choice(["", "s"])
        return replace(firm, label=f"{firm.label} {trade}") if self._random.random() < 0.3 else firm

    def _line(self, firms: Sequence[Entity], towns: Sequence[Entity]) -> Gold:
        random = self._random
        firm, town = random.choice(firms), random.choice(towns)
        product = random.choices(self._nouns, k=random.randint(1, 3))
        if random.random() < 0.4:
            product.append(str(size_between(1, 900, random)))
        filled = {
            "firm": firm.label,
            "legal": f"{firm.label} {random.choice(_LEGAL_FORMS)}",
            "place": town.label,
            "product": " ".join(product),
            "number": str(size_between(1, 900, random)),
            "date": f"{random.randint(1, 12):02}/{random.randint(1, 28):02}/{random.randint(1990, 2025)}",
        }
        text, mentions, uris = "", [], []
        for part in re.split("[{}]", random.choice(re.split(r"\||\n +", _FRAMES.strip()))):
            words = filled.get(part, part)
            if part in ("firm", "legal", "place"):
                mentions.append(Mention(words, len(text), len(text + words)))
                uris.append([town.uri if part == "place" else firm.uri])
            text += words
        return Gold(Document(text, mentions), uris)


def _ends_in_form(mention: Mention) -> bool:
    return mention.text.endswith(_LEGAL_FORMS)
