"""Each preset's lookup beside the paper's: time a name, recall after propagation, and recall with a typo.

    python -m benchmarks.lookup wiki big

Names are 1,000 distinct mentions from gold/tune whose entity is in the knowledge base. For typos, one letter
is replaced in each name of at least five letters that a page leading to its entity has exactly.
"""

import random
import string
import sys
import time

from linkwalk.kb.schema import ANCHOR
from linkwalk.linker.linker import Linker
from linkwalk.linking.pieces import Piece
from linkwalk_client.documents import Mention
from linkwalk_client.options import Options
from workshop.data import gold_sets

NAMES, BATCH = 1000, 25  # a batch is about the distinct names of a news article


def sample(request):
    pairs = {
        mention.text: uris[0]
        for golds in gold_sets("tune").values()
        for gold in golds
        for mention, uris in zip(gold.document.mentions, gold.uris, strict=True)
        if uris
    }
    known = [
        (name, row)
        for name, row in zip(pairs, request.kb.entities_at(list(pairs.values())).tolist(), strict=True)
        if row >= 0
    ]
    return random.Random(0).sample(known, NAMES)


def is_exact(kb, name, entity):
    """Read from the pages themselves, so that no preset's own hits choose the names."""
    pages = kb.pages.by_key(kb.about.language.read([name]).name_keys, 1000)[1]
    pages = pages[kb.pages.kind(pages) != ANCHOR]
    return entity in kb.entities.rows_of(kb.pages.entities(pages).values)


def misspelt(name, draw):
    place = draw.choice([place for place, letter in enumerate(name) if letter.isalpha()])
    return (
        name[:place]
        + draw.choice(string.ascii_lowercase.replace(name[place].lower(), ""))
        + name[place + 1 :]
    )


def measure(linker, pairs, preset):
    """Milliseconds of lookup a name, and for each name whether its entity was found."""
    seconds, hits = 0, []
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        with linker.request() as request:
            method = request.method(Options(preset=preset))
            mentions = method.find_mentions(request.kb, [Piece("", [Mention(name) for name, _ in batch])])
            started = time.perf_counter()
            found = method.find_candidates(request.kb, mentions, lambda: None)
            seconds += time.perf_counter() - started
        reached = set(zip(found.groups.tolist(), found.entities.tolist(), strict=True))
        hits += [
            (group, entity) in reached for group, (_, entity) in zip(mentions.group_of, batch, strict=True)
        ]
    return 1000 * seconds / len(pairs), hits


def share(hits):
    return 100 * sum(map(bool, hits)) / len(hits)


def main(kbs):
    for kb in kbs:
        with Linker(kb, cache_mb=0, threads=1) as linker:
            with linker.request() as request:
                pairs, about = sample(request), request.describe()
                exact = [pair for pair in pairs if is_exact(request.kb, *pair)]
            print(f"{kb}: {about.entities + about.redirects + about.disambiguations:,} names")
            for _ in range(3):  # warms the page cache, and the JVM's compiler
                measure(linker, pairs, "accurate")
            measure(linker, pairs[:200], "paper")
            draw = random.Random(0)
            typos = [
                (misspelt(name, draw), entity) for name, entity in exact if sum(map(str.isalpha, name)) >= 5
            ]
            peer = None
            for preset in ("paper", "accurate", "fast"):
                milliseconds, hits = measure(linker, pairs, preset)
                peer = peer or milliseconds
                typo_milliseconds, typo_hits = measure(linker, typos, preset)
                print(
                    f"  {preset:9} {milliseconds:6.2f} ms {peer / milliseconds:5.1f}x  recall {share(hits):.1f}   "
                    f"{len(typos)} typos: {share(typo_hits):.1f} found, {typo_milliseconds:.2f} ms",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:])
