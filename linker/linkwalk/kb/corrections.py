"""The user's rules: a name is pinned to an entity or ignored, and an entity or a whole branch is blocked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from linkwalk.kb.kinds import KbKind
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import among
from linkwalk.text.language import Language, Words
from linkwalk.text.names import normalise

PIN, IGNORE, BLOCK, BLOCK_BRANCH = ACTIONS = "pin", "ignore", "block", "block-branch"


class Rule(NamedTuple):
    """One correction. `label` is the entity's name, and `is_lost` says that its id no longer means that entity."""

    action: str
    name: str
    entity: str
    label: str | None = None
    is_lost: bool = False


@dataclass(frozen=True)
class Corrections:
    """The rules whose entities a knowledge base has. `pinned` and `ignored` go by normalised names."""

    language: Language
    pinned: Mapping[str, int] = field(default_factory=dict)
    ignored: frozenset[str] = frozenset()
    blocked: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # sorted
    spellings: frozenset[str] = frozenset()  # of the pinned names, as the user wrote them
    inflects: bool = False  # whether a rule covers other forms of its name, as it does where there are terms
    rules: Sequence[Rule] = ()  # all of them, as they are stored

    @classmethod
    def of(
        cls, rules: Sequence[Rule], rows: Ints, entities: Entities, language: Language, holds: KbKind
    ) -> Self:
        """Make the corrections that the rules give. `rows` has the entity at each rule's URI, or -1."""
        live = [
            (rule, row, label)
            for rule, row, label in zip(rules, rows.tolist(), entities.label(rows.clip(0)), strict=True)
            if row >= 0 and not rule.is_lost
        ]
        pins = {rule.name: row for rule, row, _ in live if rule.action == PIN}
        blocked = np.array([row for rule, row, _ in live if rule.action != PIN], np.int64)
        if branches := [label for rule, _, label in live if rule.action == BLOCK_BRANCH]:
            every = entities.all_rows()  # an entity's types are the labels of all that lies above it
            blocked = np.append(blocked, every[entities.of_type(every, branches)])
        return cls(
            language,
            {normalise(name): row for name, row in pins.items()},
            frozenset(normalise(rule.name) for rule in rules if rule.action == IGNORE),
            np.unique(blocked),
            frozenset(pins),
            holds.has_terms,
            rules,
        )

    def within(self, entities: Entities) -> Self:
        """Return the corrections less the pins of entities that a view leaves out."""
        if entities.kept is None:
            return self
        return replace(self, pinned={name: row for name, row in self.pinned.items() if entities.kept[row]})

    def covers(self, text: str, lower_case: bool) -> bool:
        """Return whether a pin applies to this spelling. A pin of "Apple" leaves an "apple" in a cased text alone."""
        if not lower_case or text in self.spellings:
            return True
        return self.inflects and self._form_keys([text])[0] in self._pinned_in_lower_case

    def pins(self, words: Words, firsts: Ints, stops: Ints) -> Flags:
        """Return whether each stretch of words is a pinned name, or a form of one."""
        if not self.pinned:
            return np.zeros(len(firsts), np.bool_)
        letters, forms = self._pinned_keys
        found = among(words.keys(firsts, stops), letters)
        return found | among(words.form_keys(firsts, stops), forms) if self.inflects else found

    def ruled_names(self, names: Sequence[str], pages: Pages) -> list[str]:
        """Return for each normalised name the name in a rule that it is a form of, or nothing.

        A rule covers the plural and other spellings. Ignoring also covers what linking would reach by the roots
        alone, so "organ" covers "organic" unless a page has that very name.
        """
        if not self.inflects:
            return [""] * len(names)
        words = self.language.read(names)
        bags = words.bags(words.roots)
        bags[pages.by_key(words.name_keys, 1)[0]] = 0
        by_form, by_bag = self._ruled
        return [
            by_form.get(form) or by_bag.get(bag, "")
            for form, bag in zip(self._form_keys(names), bags.tolist(), strict=True)
        ]

    def _form_keys(self, names: Sequence[str]) -> list[int]:
        words = self.language.read(names)
        keys: list[int] = words.form_keys(words.firsts[:-1], words.firsts[1:]).tolist()
        return keys

    @cached_property
    def _pinned_keys(self) -> tuple[Ints, Ints]:
        names = list(self.spellings)
        return np.sort(self.language.read(names).name_keys), np.sort(self._form_keys(names))

    @cached_property
    def _pinned_in_lower_case(self) -> frozenset[int]:
        return frozenset(self._form_keys(list(filter(str.islower, self.spellings))))

    @cached_property
    def _ruled(self) -> tuple[dict[int, str], dict[int, str]]:
        names = sorted([*self.pinned, *self.ignored])
        ignored = sorted(self.ignored)
        words = self.language.read(ignored)
        by_bag = dict(zip(words.bags(words.roots).tolist(), ignored, strict=True))
        return dict(zip(self._form_keys(names), names, strict=True)), by_bag | {0: ""}
