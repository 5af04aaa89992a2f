"""What the model for names is fitted on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.text.word_lists import FUNCTION_WORDS
from linkwalk_client.documents import Document, Mention
from workshop.augmenting import misspelt, renamed, varied
from workshop.data import FULL, KB, SIMPLE, gold_sets, list_gold, query_gold
from workshop.full_names import introduced
from workshop.gum import gum_documents, tagged_documents
from workshop.inflection import part_of_list, with_endings
from workshop.longer_runs import LongerRuns
from workshop.mixture import Keep, Mixture, Open, Part
from workshop.name_lists import NameLists
from workshop.questions import Questions
from workshop.recasing import cut, excerpts
from workshop.registers import Record, Registers
from workshop.related_names import with_related_names
from workshop.samples import Sample, batches, some, without_decoys
from workshop.scripts import in_another_script
from workshop.shortening import Shortener, sentences, with_whole_towns
from workshop.strangers import (
    openings,
    with_openings,
    with_other_given_names,
    with_other_namesakes,
    with_strangers,
)
from workshop.wiki_text import ENGLISH_HOME, english_gold, in_simple_english, simple_gold

OPENING_CHARACTERS = 2500
SHORT_SENTENCE = 90  # characters
RELATED_SENTENCES = 2500


def names_mixture(opened: Open, keep: Keep) -> Mixture:
    """Mix news, web pages, tweets and wiki text, over graphs of different size and density, and over sampled lists."""
    random, mixture = Random(0), Mixture()
    gum = keep(gum_documents())
    english = keep(english_gold(opened(KB)))
    for name, folder in ((KB, ""), (FULL, "full/")):
        kb = opened(name)
        named = [
            Part(title, kb, only_names(map(with_whole_towns, keep(golds))), 3)
            for title, golds in gold_sets(f"{folder}plain/tune").items()
        ]
        named.append(Part("GUM", kb, only_names(map(with_whole_towns, gum)), 1))
        given = gold_sets("full/given/tune" if folder else "tune")
        mixture.ranking.extend(Part(title, kb, keep(golds), 1) for title, golds in given.items())
        mixture.ranking.extend(part._replace(weight=2) for part in named)
        _add_marked_text(mixture, named, random, is_main=name == KB)
        _add_wiki_text(mixture, "English Wikipedia", kb, english, random)
        marked = list(sentences((gold for part in named for gold in part.golds), random))
        mixture.add(
            Part("marked text, shortened names", kb, list(Shortener(kb, marked, random).shortened()), 1)
        )
        _add_full_names(mixture, kb, marked, with_samples=name == KB)
        if name == KB:
            _add_samples(mixture, kb, named, marked, random)
            _add_strangers(mixture, kb, marked, keep)
            _add_registers(mixture, kb, [*named, *mixture.ranking[: len(given)]], english, marked)
    kb = opened(SIMPLE)
    _add_wiki_text(mixture, "Simple English Wikipedia", kb, keep(simple_gold("tune")), random, 1)
    _add_wiki_text(mixture, "English Wikipedia", kb, list(map(in_simple_english, english)), random)
    _add_lists(mixture, opened, keep)
    _add_typed_names(mixture, opened, keep)
    _add_introduced_strangers(mixture, opened(KB), gum)
    mixture.encoder.extend(_encoder_parts(opened, keep))
    return mixture


def _encoder_parts(opened: Open, keep: Keep) -> list[Part]:
    """Return the held-out articles of Simple English Wikipedia, and GUM's names that it has, against its graph."""
    kb = opened(f"{SIMPLE}-encoder")
    marked = (
        replace(gold, uris=[uris or [ENGLISH_HOME] for uris in gold.uris]) for gold in keep(gum_documents())
    )
    return [
        Part("Simple English Wikipedia", kb, keep(simple_gold("tune")), 1),
        Part("GUM", kb, [_with_known_links(kb, in_simple_english(gold)) for gold in marked], 1),
    ]


def _add_registers(
    mixture: Mixture,
    kb: KnowledgeBase,
    parts: Sequence[Part],
    articles: Sequence[Gold],
    single: Sequence[Gold],
) -> None:
    """Add lists with profiles, against whole documents, pieces of them and `single` sentences."""
    random = Random(3)
    registers = Registers(kb, random)
    for part in parts:
        is_whole = part.title in ("GUM", "tweeki", "wiki-fair")  # the others mark only some names
        golds = [gold for gold in part.golds if gold.document.text]
        pieces = [piece for gold in golds for piece in excerpts(gold, random) if piece.uris]
        groups = [*batches(some(golds, 120, random), 3), *batches(some(pieces, 2400, random), 40)]
        mixture.add_samples(
            f"registers, {part.title}", map(registers.register, groups), 0.7, to_detect=is_whole
        )
    linked = list(sentences(articles, random))
    about_people = [gold for gold in [*single, *linked] if gold.uris[1:]]
    for title, samples, weight in (
        ("wiki sentences", (registers.register(some(linked, 60, random)) for _ in range(100)), 0.5),
        ("stated values", (registers.by_values(some(about_people, 150, random)) for _ in range(260)), 0.8),
        ("callings", (registers.by_callings(40) for _ in range(600)), 0.8),
        ("plain sentences", (registers.plain(20) for _ in range(240)), 1),
        ("roles", (registers.by_roles(20) for _ in range(250)), 1),
        ("plain sentences about things", (registers.plain_things(10) for _ in range(300)), 1),
    ):
        mixture.add_samples(f"registers, {title}", samples, weight)
    after_places = (registers.named_after_places(12) for _ in range(150))
    mixture.add_samples("registers, named after places", after_places, 1, to_rank=False)
    roles = registers.with_roles(registers.famous(3000))
    mixture.add(Part("roles", kb, roles[::2], 0.7))
    graphs = NameLists(kb, random, renamed=0, titled=0)
    famous = batches(registers.famous(1500), 25)
    mixture.add_samples("roles", (_graph_with_roles(graphs, registers, people) for people in famous), 1)


def _graph_with_roles(graphs: NameLists, registers: Registers, people: Sequence[Record]) -> Sample:
    """Return a small graph round some people, with sentences that give them their own roles or a stranger's."""
    named = [
        Gold(Document(mentions=[Mention(person.entity.label)]), [[person.entity.uri]]) for person in people
    ]
    return replace(graphs.graph(named), golds=registers.with_roles(people))


def _add_lists(mixture: Mixture, opened: Open, keep: Keep) -> None:
    """Add the public lists that have tune data. Only the Russian texts have all their names marked."""
    for name, weight in (("namesakes", 0.6), ("characters", 0.4)):
        mixture.ranking.append(Part(name, opened(name), keep(list_gold(name, "tune")), weight))
    random, kb, golds = Random(4), opened("russian"), keep(list_gold("russian", "tune"))
    mixture.add(Part("russian", kb, golds, 0.7))
    pieces = [piece for gold in golds for piece in excerpts(gold, random) if piece.uris]
    mixture.add_samples("russian", (part_of_list(kb, group, random) for group in batches(pieces, 8)), 0.4)


def _add_typed_names(mixture: Mixture, opened: Open, keep: Keep) -> None:
    """Add real search queries, generated questions, and firms that stand in longer capitalised runs."""
    random, kb = Random(5), opened(KB)
    mixture.add(Part("queries", opened(FULL), keep(query_gold("tune")), 3), in_detection=6)
    questions = Questions(kb, random)
    mixture.add(Part("questions", kb, questions.about_the_graph(1000), 0.4))
    mixture.add_samples("questions", (questions.listed(100) for _ in range(70)), 0.7)
    runs = LongerRuns(kb, tagged_documents(), random)
    mixture.add_samples("longer runs", (runs.listed(14) for _ in range(220)), 1)
    in_the_graph = LongerRuns(kb, tagged_documents(), Random(6)).in_the_graph(400)
    mixture.detection.append(Part("longer runs", kb, in_the_graph, 1))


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
    declined = (
        with_endings(lists.listed(group, 300), random) for group in batches(some(single, 2400, random), 12)
    )
    mixture.add_samples("endings", declined, 0.7)
    related = list(with_related_names(kb, single, RELATED_SENTENCES, random))
    shortener = Shortener(kb, related, random)
    golds = [*shortener.shortened(), *related[::3], *some(shortener.with_namesakes(), 200, random)]
    random.shuffle(golds)
    mixture.add_samples("related names", map(lists.graph, batches(golds, 25)), 0.5)
    mixture.add_samples("marked text", map(lists.graph, groups[1::4]), 0.5)


def _add_strangers(mixture: Mixture, kb: KnowledgeBase, single: Sequence[Gold], keep: Keep) -> None:
    """Add short texts in which the best candidate is often wrong, or in which an ordinary word is a listed name."""
    random = Random(1)
    kept = {gold.document.id for gold in keep(gum_documents())}
    stretches = list(
        openings([document for document in tagged_documents() if document.gold.document.id in kept])
    )
    words = sorted({gold.document.text.split()[0].strip(",") for gold in stretches})
    bands = [
        f"The {word}"
        for word in (*(f"{word}s" for word in words[::8]), *map(str.title, sorted(FUNCTION_WORDS)))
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
        ("strangers", (with_strangers(plain.graph(group), random) for group in groups(related, 90, 20)), 1.3),
        ("strangers", (with_strangers(plain.graph(group), random) for group in groups(short, 50, 20)), 1.3),
        ("other namesakes", (
            with_other_namesakes(plain.graph(group), random) for group in groups(related, 25, 20)
        ), 0.7),
        ("other scripts", (
            in_another_script(without_decoys(random.choice([plain.listed, plain.graph])(group)), random)
            for group in groups(short, 240, 8)
        ), 1.5),
    ):  # fmt: skip
        mixture.add_samples(title, samples, weight, to_rank=False)


def _add_full_names(
    mixture: Mixture, kb: KnowledgeBase, single: Sequence[Gold], *, with_samples: bool
) -> None:
    """Add people who are named in full and then by surname, on the graph and on small parts of it."""
    random = Random(2)
    frames = [*single, *with_related_names(kb, single, RELATED_SENTENCES // 2, random)]
    mixture.ranking.append(
        Part("full names, then surnames", kb, list(introduced(kb, frames, 900, random)), 0.7)
    )
    if with_samples:
        graphs = NameLists(kb, random, renamed=0, titled=0)
        for sample in map(graphs.graph, batches(list(introduced(kb, frames, 900, random)), 15)):
            mixture.ranking.append(Part("full names, then surnames", sample, sample.judged(), 0.7))


def _add_introduced_strangers(mixture: Mixture, kb: KnowledgeBase, golds: Sequence[Gold]) -> None:
    """Add strangers who are named in full and then by a listed person's surname, beside people who are listed."""
    random = Random(7)
    single = list(sentences(only_names(golds), random))
    frames = [*single, *with_related_names(kb, single, RELATED_SENTENCES // 4, random)]
    lists = NameLists(kb, random, renamed=0, titled=0)
    groups = batches(list(introduced(kb, frames, 2400, random)), 15)
    samples = (without_decoys(random.choice([lists.graph, lists.listed])(group)) for group in groups)
    changed = (with_other_given_names(sample, random) for sample in samples)
    mixture.add_samples("strangers in full, then surnames", changed, 1.3, to_rank=False)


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
        assert not isinstance(kb, Sample)
        share = golds if is_main else golds[::2]
        mixture.detection.append(Part(title, kb, golds, 2 * weight))
        mixture.detection.append(Part(f"{title}, recased", kb, list(varied(share, random)), weight))
        if is_main:
            mixture.detection.append(Part(f"{title}, renamed", kb, list(renamed(kb, golds, random)), 2))
            mixture.add(Part(f"{title}, misspelt", kb, list(misspelt(golds, random)), 0.3), in_detection=0.6)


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
    openings = (next(cut(gold, [OPENING_CHARACTERS])) for gold in articles)
    mixture.ranking.append(Part(title, kb, drawn(openings, 600), weight))
    single = list(sentences(articles, random))
    shortener = Shortener(kb, single, random)
    # These mark only some of their names, so as they are they would teach detection that every capital is a name.
    mixture.ranking.append(Part(f"{title}, sentences", kb, drawn(single, 1500), 0.5))
    related = list(with_related_names(kb, single, min(len(single) // 6, 2000), random))
    of_related = Shortener(kb, related, random)
    for kind, golds, detection_weight in (
        ("shortened names", drawn(shortener.shortened(), 2500), 0.6),
        ("related names", [*of_related.shortened(), *related[::4]], 0.4),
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
    kept = (kb.entities_at([uris[0] for uris in gold.uris]) >= 0).nonzero()[0].tolist()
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
