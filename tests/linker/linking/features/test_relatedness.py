"""The compiled kernels of the graph's evidence, each beside a brute-force twin."""

from itertools import combinations, permutations
from math import log1p
from random import Random

import numpy as np
import pytest

from linkwalk import Entity, MemoryKnowledgeBase
from linkwalk.linking.features import relatedness
from linkwalk.linking.features.relatedness import SAMPLED, SMOOTHING, Relations, graph_of, relate
from linkwalk.linking.features.signals.edges import OFFERS, pass_messages
from linkwalk.linking.features.signals.topics import fits_to_others
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.encoder import unit


def random_case(seed, size):
    """A graph whose degrees range from none to most of it, with candidates in groups."""
    random = Random(seed)
    appeal = [random.random() ** 3 for _ in range(size)]
    links = [(a, b) for a, b in combinations(range(size), 2) if random.random() < 3 * appeal[a] * appeal[b]]
    kb = MemoryKnowledgeBase(
        [Entity(str(n), f"E{n}") for n in range(size)], [(str(a), str(b)) for a, b in links]
    )
    neighbours = [{b if a == n else a for a, b in links if n in (a, b)} for n in range(size)]
    groups = sorted(random.randrange(8) for _ in range(40))
    rows = [random.randrange(size) for _ in groups]
    words = [[random.randrange(30) for _ in range(2)] for _ in range(8)]
    offsets = [sorted(random.sample(range(2000), random.randint(1, 3))) for _ in range(8)]
    return kb, neighbours, rows, groups, words, offsets


def brute_relations(kb, neighbours, rows, groups, words, offsets):
    graph, found = graph_of(kb.entities), {}
    sampled = [
        set(sorted(listed, key=lambda n: kb.entities.link_key(np.array([n]))[0])[:SAMPLED])
        for listed in neighbours
    ]
    for first, other in permutations(range(len(rows)), 2):
        a, b, own, theirs = rows[first], rows[other], groups[first], groups[other]
        shared = [len(neighbours[n]) for n in sampled[a] & sampled[b] if len(neighbours[n]) <= graph.hub]
        if a != b and set(words[own]).isdisjoint(words[theirs]) and (shared or b in neighbours[a]):
            degrees = len(neighbours[a]), len(neighbours[b])
            surprise = sum(map(len, neighbours)) / ((degrees[0] + SMOOTHING) * (degrees[1] + SMOOTHING))
            scale = max(*degrees, SAMPLED) / SAMPLED
            distance = min(abs(x - y) for x in offsets[own] for y in offsets[theirs])
            found[first, other] = [
                log1p(surprise) * (b in neighbours[a]),
                log1p(surprise * scale * sum(1 / links for links in shared)),
                log1p(scale * sum(1 / log1p(links) for links in shared)),
                1 / (1 + distance / relatedness.NEARBY_CHARACTERS),
            ]
    return found


@pytest.mark.parametrize(("seed", "size"), [(0, 12), (1, 40), (2, 40), (3, 500), (4, 500)])
def test_relations_are_those_of_the_definition(seed, size):
    kb, neighbours, rows, groups, words, offsets = case = random_case(seed, size)
    assert (max(len(neighbours[row]) for row in rows) > graph_of(kb.entities).hub) == (size == 500)
    found = relate(
        kb.entities, np.array(rows), np.array(groups), np.array([0, 8]), Ragged.of(words), Ragged.of(offsets)
    )
    pairs, expected = (
        list(zip(found.sources.tolist(), found.targets.tolist(), strict=True)),
        brute_relations(*case),
    )
    assert expected and sorted(pairs) == sorted(expected)
    assert found.measures == pytest.approx(np.array([expected[pair] for pair in pairs]), rel=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_messages_are_those_of_the_definition(seed):
    random = np.random.default_rng(seed)
    groups, closeness = np.sort(random.integers(5, size=20)), random.random((5, 5))
    sources, targets = ((groups[:, None] != groups) & (random.random((20, 20)) < 0.3)).nonzero()
    measures = 4 * random.random((len(sources), 4), np.float32)
    measures[:, 3] = closeness[groups[sources], groups[targets]]
    deficits, beliefs = 8 * random.random(20, np.float32), random.random(20, np.float32)
    sent = np.zeros((4, 20, 5))
    for source, other, measured in zip(sources, targets, measures, strict=True):
        offer = measured[:3] @ OFFERS - deficits[other]
        sent[0, source, groups[other]] = max(sent[0, source, groups[other]], offer)
        sent[1:, source, groups[other]] += beliefs[other] * measured[:3]
    expected = np.stack([sent.sum(axis=2), (sent * closeness[groups]).sum(axis=2), sent.max(axis=2)], axis=1)
    relations = Relations(sources.copy(), targets.copy(), measures)
    assert pass_messages(relations, groups, 5, deficits, beliefs) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_fit_to_other_mentions_is_that_of_the_definition(seed):
    random = np.random.default_rng(seed)
    groups, pieces = np.sort(np.append(np.arange(8), random.integers(8, size=16))), np.arange(8) // 5
    entities, words = random.integers(12, size=24), random.integers(6, size=8)
    units = unit(random.standard_normal((12, 8), np.float32))[entities]
    believed, votes = random.random(24, np.float32), 1 + random.random(8, np.float32)
    expected = np.array([believed[groups == group] @ units[groups == group] for group in range(8)])
    leaders = np.array([np.argmax(believed * (groups == group)) for group in range(8)])
    heard = (pieces[groups, None] == pieces) & (words[groups, None] != words)
    cosines = (units @ expected.T - believed[leaders] * (entities[:, None] == entities[leaders])) * heard
    lengths = np.linalg.norm((heard * votes) @ expected, axis=1) + 1
    starts, bounds = groups.searchsorted(np.arange(9)), np.array([0, 5, 8])
    fits, closest = fits_to_others(units, entities, starts, believed, votes, bounds, np.arange(9), words)
    assert fits == pytest.approx(cosines @ votes / lengths, abs=1e-5)
    assert closest == pytest.approx(cosines.max(axis=1).clip(0), abs=1e-5)
