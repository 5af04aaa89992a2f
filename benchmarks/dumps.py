"""Writes the large dumps that the benchmarks import. Both are seeded.

python -m benchmarks.dumps names DIR                 real titles as distractors: import them together with wikigraph
python -m benchmarks.dumps grown DIR [PAGES LINKS]   generated redirects and links: import them together with fullwiki
"""

import bz2
import lzma
import sys
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwalk_loader.sources.files import unpack
from linkwalk_loader.sources.ntriples import blocks
from workshop.data import data_folder

RESOURCE = "http://dbpedia.org/resource/"
DBO = "http://dbpedia.org/ontology/"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
PART = 1_000_000
# With these, the number of entities that have k links in falls as k to the power -2.1, as on Wikipedia.
RANK_EXPONENT, HUBS = 0.9, 3
REPEATS = 1.032  # links that are drawn for each that is left once repeats are gone


def titles():
    with lzma.open(data_folder() / "names-at-scale/titles.txt.xz", "rt", encoding="utf-8") as lines:
        return [line.strip().replace("\\", "").replace('"', "").title() for line in lines]


def iri(title):
    return f"<{RESOURCE}{quote(title.replace(' ', '_'), safe='(),')}>"


def names(folder):
    with bz2.open(data_folder() / "wikigraph/labels_en.ttl.bz2", "rt", encoding="utf-8") as lines:
        known = {line.split('"')[1].lower() for line in lines if '"' in line}
    new = (title for title in titles() if title.lower() not in known)
    with (folder / "labels.nt").open("w", encoding="utf-8") as out:
        out.writelines(f'{iri(title)} <{RDFS}label> "{title}"@en .\n' for title in new)


def grown(folder, pages=12_000_000, links=170_000_000):
    """Add redirects and links to fullwiki until it has so many of each.

    An entity's links out are log-normal. The chance of a link to the n-th entity falls as a power of n, with the
    entities that wikigraph links most coming first, so that the hubs are real ones. They get over a million links.
    """
    random, pages, links = np.random.default_rng(0), int(pages), int(links)
    source = data_folder() / "fullwiki"
    labelled = pc.unique(terms(source.glob("*labels*"), 0))
    pointing = terms([*source.glob("*redirects*"), *source.glob("disambiguations*")], 0)
    entities = labelled.filter(pc.invert(pc.is_in(labelled, pointing)))
    known = pc.index_in(terms(source.glob("page_links*"), 2), entities).drop_null().to_numpy()
    uses = np.bincount(known, minlength=len(entities))
    by_rank = np.argsort(-uses - random.random(len(entities)))
    chances = np.cumsum((np.arange(len(entities)) + HUBS) ** -RANK_EXPONENT)
    # Drawing from a table of quantiles is quicker than a search, and the jitter reaches every rank between them.
    quantiles = np.searchsorted(chances, np.linspace(0, chances[-1], 2**22 + 1)).clip(max=len(entities) - 1)

    def popular(size):
        drawn = random.integers(len(quantiles) - 1, size=size)
        return entities.take(by_rank[random.integers(quantiles[drawn], quantiles[drawn + 1], endpoint=True)])

    def redirects():
        for start in range(len(labelled), pages, PART):
            numbers = np.arange(start, min(start + PART, pages))
            namesakes = entities.take(random.integers(len(entities), size=len(numbers)))
            names = pc.binary_replace_slice(namesakes, -1, 2**30, "")
            uris = pc.binary_join_element_wise(names, "_", pc.cast(pa.array(numbers), pa.string()), ">", "")
            yield uris, popular(len(numbers))

    def page_links():
        weights = np.empty(len(entities))
        weights[by_rank] = random.lognormal(0, 1, len(entities)) * (np.arange(len(entities)) + 1000) ** -0.2
        degrees = random.poisson(weights * (links * REPEATS - len(known)) / weights.sum())
        for part in np.array_split(np.arange(len(entities)), links // PART + 1):
            sources = part.repeat(degrees[part])
            yield entities.take(sources), popular(len(sources))

    for predicate, parts in (("wikiPageRedirects", redirects()), ("wikiPageWikiLink", page_links())):
        with pa.CompressedOutputStream(folder / f"{predicate}.nt.zst", "zstd") as out:
            for subjects, objects in parts:
                lines = pc.binary_join_element_wise(subjects, f"<{DBO}{predicate}>", objects, ".\n", " ")
                out.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py() or 0])


def terms(paths, place):
    """Return the IRI at one place of each line of some N-Triples files."""
    parts = []
    for path in sorted(paths):
        with unpack(path) as content:
            for block in blocks(content):
                lines = pc.split_pattern(pa.array([block.text.decode()]), "\n").flatten()
                lines = lines.filter(pc.starts_with(lines, "<"))
                parts.append(pc.list_element(pc.split_pattern(lines, " ", max_splits=3), place))
    return pa.concat_arrays(parts)


if __name__ == "__main__":
    kind, target, *rest = sys.argv[1:]
    Path(target).mkdir(parents=True, exist_ok=True)
    {"names": names, "grown": grown}[kind](Path(target), *rest)
