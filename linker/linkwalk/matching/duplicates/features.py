"""Describes pairs of rows by their names and their neighbours, for the two fitted networks."""

import json
import re
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linkwalk.matching.duplicates.blocking import keys_of
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.features import FEATURES, RIVAL_NUMBERS
from linkwalk.matching.index import Pairs
from linkwalk.matching.lists import shared
from linkwalk.matching.ranker import default_ranker, log_odds
from linkwalk.matching.texts import are_equal
from linkwalk.models.network import Inputs, Network, inputs_of
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.ragged import Ragged, among, distinct
from linkwalk.text import casing
from linkwalk.text.encoder import unit
from linkwalk.text.given_names import FEMALE_NAMES, MALE_NAMES
from linkwalk.text.language import language_of
from linkwalk.text.names import words
from linkwalk.text.word_lists import FEMALE_TITLES, GENERATIONS, HONORIFICS, MALE_TITLES
from linkwalk.text.word_vectors import summed, vectors_for

FILE = "networks.json"
_LEADING = {"the"}, {"the"} | HONORIFICS | FEMALE_TITLES
_FIGURES, _SIGNS = re.compile(r"\d+(?:,\d{3}\b)*"), re.compile("[$€£¥₹%+#]")
_OF_MATCHER = tuple(f"matcher.{number}" for number in range(FEATURES))
_OF_SURROUNDINGS = "surroundings", "short.own_fit", "short.other_fit", "long.other_fit", "long.own_fit"


class Networks(NamedTuple):
    """The networks that say whether two names are the same, and whether they are compatible."""

    same: Network  # the log odds that two rows are one thing
    compatible: Network  # the same, given that both are like a third


@cache
def shipped_networks() -> Networks:
    """Return the networks that `workshop.duplicates` fits."""
    stored = json.loads((files("linkwalk.matching.duplicates") / FILE).read_bytes())
    return Networks(*(Network.from_stored(stored[name], 1) for name in Networks._fields))


class Describer:
    """Holds what the features need of each name. Of a pair, the `short` row is the one with the shorter name."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._lengths = np.diff(rows.index.spellings.spaced.offsets)
        in_order = list(map(_in_order, rows.names))
        self._traits = _traits(rows, in_order)
        self._in_any_order, self._untitled = (_word_sets(in_order, leading) for leading in _LEADING)
        read = language_of("en").read(rows.names)
        self._initials = np.append(read.tokens.initials, 0)[read.firsts[:-1]]
        self._stems = read.bags(read.forms)
        self._figures, self._signs = (_numbered(pattern, rows.names) for pattern in (_FIGURES, _SIGNS))
        vectors = vectors_for(language_of("en"))
        assert vectors
        self._meanings = unit(vectors.of_texts(read))
        first_words, self._first_word_of = distinct([parts[0].title() for parts in in_order])
        self._first_meanings = unit(vectors.of_texts(language_of("en").read(first_words)))
        self._surroundings = self._meanings[:0]  # what each row's neighbours mean together
        if rows.degrees.any():
            around = Ragged(rows.neighbours.starts, rows.name_of[rows.neighbours.values])
            self._surroundings = unit(summed(self._meanings, around))
        self._weights = np.bincount(rows.name_of, 1 + rows.degrees, len(rows.names))
        self._of_longer_names = rows.full_forms.totals(self._weights[rows.full_forms.values])
        self._held = rows.longer_names.owners << 32 | rows.longer_names.values
        self._links = rows.linked.owners << 32 | rows.linked.values
        self._neighbourhoods = rows.neighbours.totals(rows.neighbour_weights[rows.neighbours.values])
        self._contexts = rows.context.totals(rows.context_weights[rows.context.values])
        self._ones = np.ones(len(rows.word_names), np.float32)

    def __call__(self, left: Ints, right: Ints) -> Inputs:
        """Return the features of some pairs of rows."""
        short, long, short_names, long_names = self._ordered(left, right)
        of_graph = inputs_of(self._of_graph(short, long), len(short))
        return self._of_names(short_names, long_names).beside(of_graph)

    def distinct_pairs(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """Return one of the pairs for each different description, and each pair's place among those.

        Rows with no neighbours are described by their names alone, which a long list repeats often.
        """
        short, long, short_names, long_names = self._ordered(left, right)
        has_neighbours = self._rows.degrees[short] + self._rows.degrees[long] > 0
        keys = np.where(has_neighbours, ~(short << 32 | long), short_names << 32 | long_names)
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return firsts, places

    def _ordered(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """Return the short rows, the long rows, and the names of both. An alias counts as the same name."""
        rows = self._rows
        is_turned = self._lengths[rows.name_of[left]] > self._lengths[rows.name_of[right]]
        short, long = np.where(is_turned, right, left), np.where(is_turned, left, right)
        long_names = rows.name_of[np.where(rows.are_called_alike(short, long), short, long)]
        return short, long, rows.name_of[short], long_names

    def _of_names(self, short: Ints, long: Ints) -> Inputs:
        rows, spellings = self._rows, self._rows.index.spellings
        features, differences = rows.index.describe(spellings, Pairs(short, long))
        equal = short == long
        odds, agreement = log_odds(default_ranker(), features, differences) * ~equal
        is_held = among(short << 32 | long, self._held)
        contrasts, traits = rows.contrasts.of(differences), self._traits
        given, initials = traits["first_given"], self._initials
        opens_otherwise = rows.first_words[short] != rows.first_words[long]
        other_given_name = opens_otherwise * np.minimum(given[short], given[long])
        # "Bill" is close to "William", and "Maya" is not to "Owen".
        of_first_words = _cosines(*self._first_meanings[self._first_word_of[[short, long]]])
        columns: dict[str, Array | float] = {
            "odds": odds.clip(-15, 12) / 4,
            "agreement": agreement.clip(-6, 6) / 3,
            "equal": 2 * equal,
            "equal_people": 3 * equal * np.minimum(given[short], traits["last_family"][short]),
            "respelt": are_equal(spellings.spaced, short, spellings.spaced, long) & ~equal,
            "same_words": 2 * (self._in_any_order[short] == self._in_any_order[long]) * ~equal,
            "same_but_title": 2 * (self._untitled[short] == self._untitled[long]) * ~equal,
            "held": is_held,
            "one_possessive": 3 * (traits["possessive"][short] != traits["possessive"][long]),
            "no_shared_word": shared(rows.words, self._ones, short, long) == 0,
            "share_of_longer_names": is_held
            * self._weights[long]
            / np.maximum(self._of_longer_names[short], self._weights[long]).clip(1),
            "heavier": np.log(self._weights[long] / self._weights[short].clip(1) + 1e-2) / 3,
            "other_sex": 3 * (traits["sex"][short] * traits["sex"][long] < 0),
            "other_generation": (traits["generation"][short] != traits["generation"][long]).astype(np.float32)
            * (1 + (traits["generation"][short] * traits["generation"][long] > 0)),
            "other_number": 3 * np.minimum(features[:, RIVAL_NUMBERS], 1),
            "other_figures": 3 * _differ(self._figures, short, long),
            "other_signs": 3 * (self._signs[short] != self._signs[long]),
            "same_but_endings": 2 * (self._stems[short] == self._stems[long]) * ~equal,
            "other_given_name": 3 * other_given_name,
            "given_name_meaning": 6 * other_given_name * of_first_words,
            "other_initial": 3
            * (initials[short] != initials[long])
            * (rows.last_words[short] == rows.last_words[long])
            * (rows.words.sizes[short] == rows.words.sizes[long]),
            "meaning": 2 * _cosines(self._meanings[short], self._meanings[long]),
            "size": np.log(min(rows.size, 30_000)) / 5,
        }
        for side, names, contrast in (("short", short, contrasts[0]), ("long", long, contrasts[1])):
            columns[f"{side}.longer_names"] = np.log1p(rows.full_forms.sizes[names]) / 2
            columns[f"{side}.contrast"] = 2 * contrast
            columns |= {
                f"{side}.{name}": values[names] for name, values in traits.items() if name != "generation"
            }
        return inputs_of(columns, len(short)).beside(Inputs(_OF_MATCHER, np.minimum(features, 3)))

    def _of_graph(self, short: Ints, long: Ints) -> dict[str, Array | float]:
        rows = self._rows
        columns: dict[str, Array | float] = {
            "linked": among(keys_of(short, long), self._links),
            **self._of_surroundings(short, long),
            "short.degree": np.log1p(rows.degrees[short]) / 3,
            "long.degree": np.log1p(rows.degrees[long]) / 3,
        }
        for name, lists, weights, totals in (
            ("neighbours", rows.neighbours, rows.neighbour_weights, self._neighbourhoods),
            ("context", rows.context, rows.context_weights, self._contexts),
        ):
            both = shared(lists, weights, short, long)
            columns[f"shared_{name}"] = 2 * np.log1p(both)
            columns[f"{name}_cosine"] = 3 * np.sqrt(both / np.sqrt(totals[short] * totals[long] + 1e-6))
            columns[f"{name}_overlap"] = 2 * both / (np.minimum(totals[short], totals[long]) + 1e-6)
        return columns

    def _of_surroundings(self, short: Ints, long: Ints) -> dict[str, Array | float]:
        """Compare the meaning of each row's neighbours with the other's, and with that of both names."""
        if not len(self._surroundings):
            return dict.fromkeys(_OF_SURROUNDINGS, 0)
        short_name, long_name = self._meanings[self._rows.name_of[[short, long]]]
        round_short, round_long = self._surroundings[[short, long]]
        cosines = (
            _cosines(round_short, round_long),
            _cosines(round_short, short_name),
            _cosines(round_short, long_name),
            _cosines(round_long, short_name),
            _cosines(round_long, long_name),
        )
        return {name: 3 * values for name, values in zip(_OF_SURROUNDINGS, cosines, strict=True)}


def _numbered(pattern: re.Pattern[str], names: list[str]) -> Ints:
    """Number the names by what a pattern finds in them, with 0 for nothing."""
    return distinct(["", *(" ".join(pattern.findall(name)).replace(",", "") for name in names)])[1][1:]


def _differ(numbers: Ints, left: Ints, right: Ints) -> Flags:
    return np.asarray((numbers[left] != numbers[right]) & (numbers[left] > 0) & (numbers[right] > 0))


def _cosines(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", left, right))


def _word_sets(in_order: list[list[str]], leading: Collection[str]) -> Ints:
    """Number the names by their words in any order, less a first word that is among the `leading` ones."""
    kept = (parts[1:] if parts[1:] and parts[0] in leading else parts for parts in in_order)
    return distinct([" ".join(sorted(parts)) for parts in kept])[1]


def _in_order(name: str) -> list[str]:
    """Return a name's words, with "Quill, Ada" turned round."""
    last, comma, first = name.partition(",")
    return words(f"{first} {last}" if comma and " " not in last else name) or [""]


def _traits(rows: Rows, in_order: list[list[str]]) -> dict[str, Floats]:
    """Return what the titles of each name say, and how English uses its words."""
    sexes = dict.fromkeys(FEMALE_NAMES | FEMALE_TITLES, -1) | dict.fromkeys(MALE_NAMES | MALE_TITLES, 1)
    generations = {name: number for number, name in enumerate(sorted(GENERATIONS), 1)}
    titles = HONORIFICS | FEMALE_TITLES
    of_words: dict[str, ArrayLike] = {
        "sex": [sexes.get(parts[0], 0) for parts in in_order],
        "generation": [generations.get(parts[-1], 0) for parts in in_order],
        "titled": [len(parts) > 1 and parts[0] in titles for parts in in_order],
        "possessive": rows.is_possessive,
        "article": [parts[0] == "the" for parts in in_order],
        "of": ["of" in parts for parts in in_order],
        "and": rows.is_partnership,
    }
    ends = [word for parts in in_order for word in (parts[0], parts[-1])]
    counts = casing.english_casing().of(language_of("en").read(ends).name_keys).astype(np.float32)
    in_lower, as_name = counts[:, casing.IN_LOWER], counts[:, casing.WHOLE] + counts[:, casing.PART]
    usage = {
        "ordinary": (in_lower + 0.1) / (in_lower + as_name + 1),
        "known": np.log1p(in_lower + as_name) / 6,
        "given": np.log1p(counts[:, casing.GIVEN_NAME]) / 3,
        "family": np.log1p(counts[:, casing.FAMILY_NAME]) / 3,
    }
    return {name: np.array(values, np.float32) for name, values in of_words.items()} | {
        f"{end}_{name}": values[place::2]
        for name, values in usage.items()
        for place, end in enumerate(("first", "last"))
    }
