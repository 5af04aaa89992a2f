"""What the model for names is fitted on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.text.word_lists import FUNCTION_WORDS
from workshop.augmenting import misspelt, renamed, varied
from workshop.data import FULL, KB, SIMPLE, gold_sets
from workshop.gum import gum_documents, tagged_documents
from workshop.introductions import introduced
from workshop.lookalikes import openings, with_openings, with_other_bearers, with_strangers
from workshop.mixture import Keep, Mixture, Open, Part
from workshop.name_lists import NameLists
from workshop.recasing import cut, excerpts
from workshop.related_names import with_related_names
from workshop.samples import Sample, batches, some, without_decoys
from workshop.scripts import in_another_script
from workshop.shortening import Shortener, sentences, with_whole_towns
from workshop.wiki_text import ENGLISH_HOME, english_gold, in_simple_english, simple_gold

OPENING_CHARACTERS = 2500
SHORT_SENTENCE = 90  # characters
RELATED_SENTENCES = 2500


def names_mixture(opened: Open, keep: Keep, graphs: Sequence[str] = (KB, FULL, SIMPLE)) -> Mixture:
    """Mix news, web pages, tweets and wiki text, over graphs of different size and density, and over sampled lists."""
    random, mixture = Random(0), Mixture()
    gum = keep(gum_documents())
    english = keep(english_gold(opened(KB)))
    for name, folder in ((KB, ""), (FULL, "full/")):
        if name not in graphs:
            continue
        kb = opened(name)
        named = [
            Part(title, kb, only_names(map(with_whole_towns, keep(its))), 3)
            for title, its in gold_sets(f"{folder}plain/tune").items()
        ]
        named.append(Part("GUM", kb, only_names(map(with_whole_towns, gum)), 1))
        given = gold_sets("full/given/tune" if folder else "tune")
        mixture.ranking.extend(Part(title, kb, keep(golds), 1) for title, golds in given.items())
        mixture.ranking.extend(part._replace(weight=2) for part in named)
        _add_marked_text(mixture, named, random, is_main=name == graphs[0])
        _add_wiki_text(mixture, "English Wikipedia", kb, english, random)
        marked = list(sentences((gold for part in named for gold in part.golds), random))
        mixture.add(
            Part("marked text, shortened names", kb, list(Shortener(kb, marked, random).shortened()), 1)
        )
        _add_introductions(mixture, kb, marked, with_samples=name == KB)
        if name == KB:
            _add_samples(mixture, kb, named, marked, random)
            _add_lookalikes(mixture, kb, marked, keep)
    if SIMPLE in graphs:
        kb = opened(SIMPLE)
        _add_wiki_text(mixture, "Simple English Wikipedia", kb, keep(simple_gold("tune")), random, 1)
        _add_wiki_text(mixture, "English Wikipedia", kb, list(map(in_simple_english, english)), random)
    return mixture


def encoder_parts(opened: Open, keep: Keep) -> list[Part]:
    """Return the held-out articles of Simple English Wikipedia, and GUM's names that it has, against its graph."""
    kb = opened(f"{SIMPLE}-encoder")
    marked = (
        replace(gold, uris=[its or [ENGLISH_HOME] for its in gold.uris]) for gold in keep(gum_documents())
    )
    return [
        Part("Simple English Wikipedia", kb, keep(simple_gold("tune")), 1),
        Part("GUM", kb, [_with_known_links(kb, in_simple_english(gold)) for gold in marked], 1),
    ]


def _add_samples(
    mixture: Mixture, kb: KnowledgeBase, named: Sequence[Part], single: Sequence[Gold], random: Random
) -> None:
    """Add lists and small graphs, with whole documents, with pieces of them and with `single` sentences."""
    lists = NameLists(kb, random)
    groups = [
        list(group) for part in named for group in batches(part.golds, 40 if part.title == "tweeki" else 1)
    ]
    mixture.add_samples("marked text", (_varied_sample(lists.listed(group), random) for group in groups), 0.7)
    mixture.add_samples("marked text, other scripts", (
        in_another_script(lists.listed([piece for gold in group for piece in excerpts(gold, random)][:8]), random)
        for group in groups[::3]
    ), 0.5)  # fmt: skip
    short = [gold for gold in single if len(gold.document.text) < SHORT_SENTENCE]
    mixture.add_samples("short sentences", (lists.listed(group, 60) for group in batches(short, 8)), 0.7)
    related = list(with_related_names(kb, single, RELATED_SENTENCES, random))
    shortener = Shortener(kb, related, random)
    golds = [*shortener.shortened(), *related[::3], *some(shortener.with_namesakes(), 200, random)]
    random.shuffle(golds)
    mixture.add_samples("related names", map(lists.graph, batches(golds, 25)), 0.5)
    mixture.add_samples("marked text", map(lists.graph, groups[1::4]), 0.5)


def _add_lookalikes(mixture: Mixture, kb: KnowledgeBase, single: Sequence[Gold], keep: Keep) -> None:
    """Add short texts in which the best candidate is often wrong, or in which an ordinary word is a listed name."""
    random = Random(1)
    kept = {gold.document.id for gold in keep(gum_documents())}
    stretches = list(openings([one for one in tagged_documents() if one.gold.document.id in kept]))
    words = sorted({one.document.text.split()[0].strip(",") for one in stretches})
    bands = [
        f"The {word}"
        for word in (*(f"{one}s" for one in words[::8]), *map(str.title, sorted(FUNCTION_WORDS)))
    ]
    lists, plain = NameLists(kb, random, renamed=0.5, titled=0.7), NameLists(kb, random, renamed=0, titled=0)
    short = [gold for gold in single if len(gold.document.text) < 2 * SHORT_SENTENCE and any(gold.uris)]

    def groups(golds: Sequence[Gold], count: int, size: int) -> Iterator[list[Gold]]:
        return (some(golds, size, random) for _ in range(count))

    related = list(with_related_names(kb, single, RELATED_SENTENCES // 2, random))
    related += Shortener(kb, related, random).shortened()
    for title, samples, weight in (
        ("ordinary words", (
            with_openings(without_decoys(lists.listed(group, 300, words)), stretches, random)
            for group in groups(short, 350, 5)
        ), 1),
        ("articles", (without_decoys(lists.listed(group, 100, bands)) for group in groups(short, 100, 5)), 1),
        ("strangers", (with_strangers(plain.graph(group), random) for group in groups(related, 60, 20)), 1),
        ("strangers", (with_strangers(plain.graph(group), random) for group in groups(short, 30, 20)), 1),
        ("other bearers", (with_other_bearers(plain.graph(group), random) for group in groups(related, 25, 20)), 0.7),
        ("other scripts", (
            in_another_script(without_decoys(random.choice([plain.listed, plain.graph])(group)), random)
            for group in groups(short, 120, 8)
        ), 1.5),
    ):  # fmt: skip
        mixture.add_samples(title, samples, weight, to_rank=False)


def _add_introductions(
    mixture: Mixture, kb: KnowledgeBase, single: Sequence[Gold], *, with_samples: bool
) -> None:
    """Add people who are named in full and then by surname, on the graph and on small parts of it."""
    random = Random(2)
    frames = [*single, *with_related_names(kb, single, RELATED_SENTENCES // 2, random)]
    mixture.ranking.append(Part("introductions", kb, list(introduced(kb, frames, 900, random)), 0.7))
    if with_samples:
        graphs = NameLists(kb, random, renamed=0, titled=0)
        for sample in map(graphs.graph, batches(list(introduced(kb, frames, 900, random)), 15)):
            mixture.ranking.append(Part("introductions", sample.knowledge_base(), sample.judged(), 0.7))


def _varied_sample(sample: Sample, random: Random) -> Sample:
    """Return the sample in one of the ways in which users have them: cut up, recased, misspelt or foreign."""
    pieces = [piece for gold in sample.golds for piece in excerpts(gold, random)]
    golds = random.choice([sample.golds, pieces, pieces, list(varied(sample.golds, random))])
    sample = replace(sample, golds=[*golds, *some(misspelt(sample.golds, random), 2, random)])
    sample = sample.in_capitals() if random.random() < 0.15 else sample
    return replace(sample, language="und") if random.random() < 0.1 else sample


def _add_marked_text(mixture: Mixture, named: Sequence[Part], random: Random, *, is_main: bool) -> None:
    """Add documents in which every name is marked, and for the main graph also with other names and wrong letters."""
    for title, kb, golds, weight in named:
        share = golds if is_main else golds[::2]
        mixture.detection.append(Part(title, kb, golds, weight))
        mixture.detection.append(Part(f"{title}, recased", kb, list(varied(share, random)), weight / 2))
        if is_main:
            mixture.detection.append(Part(f"{title}, renamed", kb, list(renamed(kb, golds, random)), 1))
            mixture.add(Part(f"{title}, misspelt", kb, list(misspelt(golds, random)), 0.3))


def _add_wiki_text(
    mixture: Mixture,
    title: str,
    kb: KnowledgeBase,
    articles: Sequence[Gold],
    random: Random,
    weight: float = 0.3,
) -> None:
    drawn = partial(some, random=random)
    articles = [gold for gold in map(partial(_with_known_links, kb), articles) if gold.uris]
    openings = (next(cut(one, [OPENING_CHARACTERS])) for one in articles)
    mixture.ranking.append(Part(title, kb, drawn(openings, 600), weight))
    single = list(sentences(articles, random))
    shortener = Shortener(kb, single, random)
    # These mark only some of their names, so as they are they would teach detection that every capital is a name.
    mixture.ranking.append(Part(f"{title}, sentences", kb, drawn(single, 1500), 0.5))
    related = list(with_related_names(kb, single, min(len(single) // 6, 2000), random))
    of_related = Shortener(kb, related, random)
    for kind, golds, detection_weight in (
        ("shortened names", drawn(shortener.shortened(), 2500), 0.3),
        ("related names", [*of_related.shortened(), *related[::4]], 0.15),
        ("legal forms", drawn(shortener.with_legal_forms(), 300), 0.3),
        ("towns", drawn(shortener.with_regions(), 400), 0.5),
        ("namesakes", drawn(shortener.with_namesakes(), 500) + drawn(of_related.with_namesakes(), 300), 0.3),
        ("generations", drawn(shortener.with_other_generations(), 80), 0.3),
    ):
        mixture.add(
            Part(f"{title}, {kind}", kb, golds, 0.3 if kind == "related names" else 0.5), detection_weight
        )


def _with_known_links(kb: KnowledgeBase, gold: Gold) -> Gold:
    """Leave out the links that the graph lacks, since most lead to a redirect of an entity that it has."""
    kept = (kb.entities_at([its[0] for its in gold.uris]) >= 0).nonzero()[0].tolist()
    mentions = gold.mentions
    return Gold(replace(gold.document, mentions=[mentions[n] for n in kept]), [gold.uris[n] for n in kept])


def only_names(golds: Iterable[Gold]) -> list[Gold]:
    """Return the gold with only its capitalised spans unscored.

    Where every name is marked, words in lower case are no names, even those that the gold leaves open.
    """
    return [
        replace(
            gold,
            unscored=[(a, b) for a, b in gold.unscored if any(map(str.isupper, gold.document.text[a:b]))],
        )
        for gold in golds
    ]
