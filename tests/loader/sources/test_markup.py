"""The wikitext reader against its twin, which is a full parser."""

from collections import Counter
from itertools import islice

import pytest

from benchmarks.wikitext import facts_of
from linkwalk_loader.report import Report
from linkwalk_loader.sources import wikitext
from linkwalk_loader.sources.files import unpack
from linkwalk_loader.sources.markup import read_markup
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.wiki import Wiki
from linkwalk_loader.sources.wikipedia import read_wikipedia
from tests.support import wikitext_twin

WIKI = Wiki("en", frozenset())


def compared(markup):
    return Counter(markup.links), markup.templates, markup.shown.split(), markup.unlinked.split()


@pytest.mark.parametrize(
    "text",
    [
        "A [[tarn]]s, [[Tarn (river)|the ''river'']] and [[Tern#Diet]].",
        "{{Box|a=[[Tarn]]|b={{Inner|[[Tern|terns]]}}}}Prose [[Lake]]{{x}}side",
        "{| class=x\n| [[Tarn]] {{cell|\n|}}\n|}\nAfter <div>[[Tern]] aside</div> it.",
        "[[File:A.jpg|thumb|A [[tarn]] by [http://example.org one]]] Text [[Category:Lakes]]",
        "== [[Tern]] ==\n* [[Tarn]]\n#: two\n; term : meaning\n----\nEnd",
        "See [http://example.org the page], http://example.org/a, and<br>more <small>small</small> <b>open",
        "<nowiki>[[Tarn]] {{x}}</nowiki> <!-- [[Tern]] --> a<ref>[[Lake]]</ref><ref name=x/> b",
        "AT&amp;T &eacute; &#233; &#xE9; &bogus; &#55357;&#56832; [[A&amp;B]]",
        "Stray }} and {{ never closed [[Tern]]",
    ],
)
def test_each_kind_of_markup_reads_as_the_full_parser_has_it(text):
    assert compared(read_markup(WIKI, text)) == compared(wikitext_twin.read_markup(WIKI, text))


@pytest.mark.parametrize(
    "piece", ["{{", "[[", "[[a:b|", "<ref>", "<!--", "<div>", "[http://a ", "\n;", "<a ", "\n="]
)
@pytest.mark.timeout(60)
def test_markup_that_is_never_closed_takes_linear_time(piece):
    assert read_markup(WIKI, piece * 100_000 + "\n [[Tarn]]").links == [(f"{WIKI.home}Tarn", "Tarn")]


def test_real_pages_give_the_full_parsers_facts(data, monkeypatch):
    for path in sorted((data / "wikis").glob("*.xml.*")):
        with unpack(path) as content:
            (work,) = islice(read_wikipedia(content, Reading(Report(), path.parent)), 7, 8)
        own = facts_of(work)[1]
        with monkeypatch.context() as patch:
            patch.setattr(wikitext, "read_markup", wikitext_twin.read_markup)
            twin = facts_of(work)[1]
        assert (own & twin).total() > 0.998 * (own | twin).total() > 10_000
