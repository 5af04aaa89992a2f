"""What Wikidata's RDF says of its items, without the statements, references and values that it says it with."""

import pyarrow as pa
import pyarrow.compute as pc

from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import FACTS, Role
from linkwalk_loader.sources.wiki_languages import label_tags

ENTITY = "http://www.wikidata.org/entity/"
_ITEM = r"^http://www\.wikidata\.org/entity/Q\d+$"
_OWN = r"^https?://(www\.wikidata\.org/(entity|prop|reference|value|wiki/Special)|wikiba\.se/)"
_DIRECT = "http://www.wikidata.org/prop/direct/"


def split(triples: pa.Table, report: Report, language: str) -> tuple[pa.Table, pa.Table]:
    """Return the triples that are of use, and as facts the articles about items. Other graphs pass unchanged."""
    subject, predicate, value, tag = (
        triples[name] for name in ("subject", "predicate", "object", "language")
    )
    about = pc.equal(predicate, "http://schema.org/about")
    if not any(
        pc.any(flags).as_py()
        for flags in (
            about,
            *(pc.starts_with(subject, start) for start in ("http://www.wikidata", "http://wikiba")),
        )
    ):
        return triples, FACTS.empty_table()

    def flags(column: pa.Array, pattern: str) -> pa.Array:
        return pc.match_substring_regex(column, pattern).to_numpy()

    is_item = flags(subject, _ITEM)
    to_item = flags(value, _ITEM)
    own = flags(subject, _OWN)
    of_article = flags(subject, r"^https?://[\w.-]+\.wik\w+\.org/wiki/") & ~own
    is_article = about.to_numpy() & to_item & of_article
    plumbing = flags(predicate, _OWN) & ~(pc.starts_with(predicate, _DIRECT).to_numpy() & to_item)
    plumbing |= flags(value, _OWN) & ~to_item
    is_wanted = pc.is_in(pc.fill_null(tag, ""), pa.array(["", "^", *label_tags(language)]))
    foreign = is_item & ~pc.fill_null(is_wanted, True).to_numpy()
    dropped = (own & ~is_item) | ((is_item | flags(predicate, _OWN)) & plumbing)
    dropped |= of_article & pc.equal(predicate, "http://schema.org/isPartOf").to_numpy()
    report.skip(
        "Wikidata's statements, references, properties and values that are no items", int(dropped.sum())
    )
    report.skip("names and descriptions in other languages", int((foreign & ~dropped).sum()))
    articles = triples.filter(is_article)
    role = pa.repeat(Role.ARTICLE.value, len(articles))
    facts = pa.table([role, articles["subject"], articles["object"], articles["language"]], schema=FACTS)
    return triples.filter(~(dropped | foreign | is_article)), facts
