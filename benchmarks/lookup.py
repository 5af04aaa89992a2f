"""Each preset's lookup beside the paper's: time a name, recall after propagation, and recall with a typo.

    python -m benchmarks.lookup wiki big

Names are 1,000 distinct mentions from gold/tune whose entity is in the knowledge base. For typos, one letter
is replaced in each name of at least five letters that some page has exactly.
"""

import random
import string
import sys

from benchmarks.inputs import gold_sets
from linkwalk.linking.engine import Engine
from linkwalk.types.options import Options

NAMES, BATCH = 1000, 25  # a batch is about the distinct names of a news article


def sample(session):
    pairs = {
        mention.text: uris[0]
        for golds in gold_sets("tune").values()
        for gold in golds
        for mention, uris in zip(gold.document.mentions, gold.uris, strict=True)
        if uris and mention.text[0].isupper()
    }
    reached = session.snapshot.entities_at(list(pairs.values()))
    known = [(name, one.entity) for name, one in zip(pairs, reached, strict=True) if one]
    return random.Random(0).sample(known, NAMES)


def misspelt(name, draw):
    place = draw.choice([place for place, letter in enumerate(name) if letter.isalpha()])
    return (
        name[:place]
        + draw.choice(string.ascii_lowercase.replace(name[place].lower(), ""))
        + name[place + 1 :]
    )


def measure(engine, pairs, preset):
    """Milliseconds of lookup a name, and for each name how its entity was found, or None."""
    seconds, hits = 0, []
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        with engine.session() as session:
            found = session.found([name for name, _ in batch], Options(preset=preset))
            seconds += session.clock.timings()["lookup"]
        for its, (_, entity) in zip(found, batch, strict=True):
            hits.append(next((one for one in its if one.entity == entity), None))
    return 1000 * seconds / len(pairs), hits


def share(hits):
    return 100 * sum(map(bool, hits)) / len(hits)


def main(kbs):
    for kb in kbs:
        with Engine(kb, cache_mb=0, threads=1) as engine:
            with engine.session() as session:
                pairs, about = sample(session), session.describe()
            print(f"{kb}: {about.entities + about.redirects + about.disambiguations:,} names")
            for _ in range(3):  # warms the page cache, and the JVM's compiler
                _, hits = measure(engine, pairs, "accurate")
            measure(engine, pairs[:200], "paper")
            draw = random.Random(0)
            typos = [
                (misspelt(name, draw), entity)
                for (name, entity), hit in zip(pairs, hits, strict=True)
                if hit and hit.similarity == 1 and sum(map(str.isalpha, name)) >= 5
            ]
            peer = None
            for preset in ("paper", "accurate", "fast"):
                milliseconds, hits = measure(engine, pairs, preset)
                peer = peer or milliseconds
                typo_milliseconds, typo_hits = measure(engine, typos, preset)
                print(
                    f"  {preset:9} {milliseconds:6.2f} ms {peer / milliseconds:5.1f}x  recall {share(hits):.1f}   "
                    f"{len(typos)} typos: {share(typo_hits):.1f} found, {typo_milliseconds:.2f} ms",
                    flush=True,
                )


if __name__ == "__main__":
    main(sys.argv[1:])
