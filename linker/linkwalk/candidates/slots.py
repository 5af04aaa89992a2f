"""A slot is a name to be linked once, however often the document repeats it."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkwalk.candidates.finder import Found, find_candidates
from linkwalk.candidates.lookup import Query
from linkwalk.candidates.similarity import Similarity
from linkwalk.runtime.clock import Clock
from linkwalk.store.generation import Generation
from linkwalk.store.snapshot import Snapshot
from linkwalk.text.names import normalise, without_qualifier
from linkwalk.types.documents import Mention
from linkwalk.types.errors import InvalidInput
from linkwalk.types.options import Settings

_TYPE_SPELLINGS = {"organization": "organisation", "org": "organisation", "location": "place"}
_ALWAYS_KNOWN = ("person", "place", "organisation")


@dataclass(frozen=True)
class Slot:
    """`mention` is the first of the mentions at `places` in the document's list.

    A bystander is a name in the text that nobody asked about. It is linked only to help the others.
    """

    mention: Mention
    name: str
    places: tuple[int, ...]
    found: tuple[Found, ...]
    bystander: bool = False

    @property
    def fixed(self) -> bool:
        return bool(self.mention.entity)


def fill_slots(
    snapshot: Snapshot,
    mentions: Sequence[Mention],
    settings: Settings,
    similarity: Similarity,
    clock: Clock,
    asked: int | None = None,
) -> list[Slot]:
    """Mentions past the first `asked` are bystanders. Slots come in the order of the text.

    Under the paper's objective every mention is a slot, since its tuple has an element for each.
    """
    asked = len(mentions) if asked is None else asked
    groups: dict[object, list[int]] = {}
    for place, mention in enumerate(mentions):
        key = (tuple(mention.text.split()), mention.type, mention.entity) if settings.shortlist else place
        groups.setdefault(key, []).append(place)
    firsts = {places[0]: mentions[places[0]] for places in groups.values()}
    names = {place: normalise(without_qualifier(mention.text.strip())) for place, mention in firsts.items()}
    types = {
        place: type_named(mention.type, snapshot.generation, f"mentions[{place}].type")
        for place, mention in firsts.items()
        if mention.type and not mention.entity
    }
    found = _fixed(snapshot, {place: mention.entity for place, mention in firsts.items() if mention.entity})
    queries = {
        place: Query(names[place], settings.lookup if place < asked else "known")
        for place in firsts
        if place not in found
    }
    candidates = find_candidates(snapshot, queries.values(), settings, similarity, clock)
    found |= {place: candidates[query].found if query.name else () for place, query in queries.items()}
    for type_name in set(types.values()):
        places = [place for place in types if types[place] == type_name]
        allowed = snapshot.of_type({one.entity for place in places for one in found[place]}, type_name)
        found |= {place: tuple(one for one in found[place] if one.entity in allowed) for place in places}
    slots = [
        Slot(firsts[first], names[first], (first, *rest), found[first], first >= asked)
        for first, *rest in groups.values()
    ]
    return sorted(slots, key=lambda slot: slot.mention.start or 0)


def type_named(given: str, generation: Generation, field: str) -> str:
    """A type as the knowledge base knows it, in lower case, from its name or IRI."""
    known = {name.lower() for name in generation.types}
    if not known:
        raise InvalidInput(
            f"{field}: knowledge base {generation.kb!r} has no types; import some, or leave it out"
        )
    name = given.strip().lower()
    if name not in known:
        name = name.rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]
    if name not in known or _TYPE_SPELLINGS.get(name) in known:
        name = _TYPE_SPELLINGS.get(name, name)
    if name not in known and name not in _ALWAYS_KNOWN:
        raise InvalidInput(
            f"{field}: {given[:80]!r} is not person, place, organisation or a type of {generation.kb!r}"
        )
    return name


def _fixed(snapshot: Snapshot, uris: dict[int, str]) -> dict[int, tuple[Found, ...]]:
    found: dict[int, tuple[Found, ...]] = {}
    for (place, uri), reached in zip(uris.items(), snapshot.entities_at(list(uris.values())), strict=True):
        if not reached:
            raise InvalidInput(
                f"mentions[{place}].entity: {uri[:200]!r} is no entity of {snapshot.generation.kb!r}"
            )
        page, entity, label, name, pagerank = reached
        found[place] = (Found(entity, label, name, pagerank, 1.0, page, name),)
    return found
