"""A mention as a relationship, and which of a text's stored mentions are still there once it is linked again."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple


class Mention(NamedTuple):
    """A relationship from a text to an entity.

    `entity` is the element id of the user's node, or with `is_resource` the URI of a node that linkwalk makes. A stored
    mention also has the element id of its `relationship`, and says whether the user has set a property on it.
    """

    start: int
    end: int
    text: str
    confidence: float
    entity: str
    is_resource: bool
    relationship: str = ""
    has_own_properties: bool = False


class Difference(NamedTuple):
    """What happens to a text's mentions. The `kept` ones are as they will be, each with its stored relationship."""

    kept: list[Mention]
    added: list[Mention]
    removed: list[Mention]


def difference(stored: Sequence[Mention], linked: Sequence[Mention]) -> Difference:
    """Pair the stored mentions with the newly linked ones.

    An edit moves the mentions after it. So where a text names an entity in the same words as often as before, those
    mentions are paired in their order. The others are paired by their offsets.
    """
    old_groups, new_groups = _by_wording(stored), _by_wording(linked)
    partners: dict[Mention, Mention] = {}
    for wording, mentions in new_groups.items():
        if len(mentions) == len(old_groups[wording]):
            partners.update(zip(mentions, old_groups.pop(wording), strict=True))
    left = {(old.start, old.end, old.entity): old for group in old_groups.values() for old in group}
    for new in linked:
        if new not in partners and (old := left.pop((new.start, new.end, new.entity), None)):
            partners[new] = old
    staying = {old.relationship for old in partners.values()}
    return Difference(
        [new._replace(relationship=old.relationship) for new, old in partners.items()],
        [new for new in linked if new not in partners],
        [old for old in stored if old.relationship not in staying],
    )


def _by_wording(mentions: Sequence[Mention]) -> defaultdict[tuple[str, str], list[Mention]]:
    groups = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: mention.start or 0):
        groups[mention.entity, mention.text].append(mention)
    return groups
