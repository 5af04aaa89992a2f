"""Counts how English words are cased, and writes linker/linkwalk/text/english_casing.npz.

The text is wikigraph's abstracts and the documents of gold/tune. Only counts are kept.
"""

from pathlib import Path

import numpy as np

from linkwalk.linker.linker import Linker
from linkwalk.text import casing
from workshop.data import KB, gold_sets

LEAST_USES = 8
WEB_WEIGHT = 4  # web pages have the everyday words that an encyclopedia lacks


def main() -> None:
    with Linker(KB) as linker, linker.request() as request:
        about = request.kb.about
    texts = [gold.document.text for golds in gold_sets("tune").values() for gold in golds]
    read = about.language.read
    web = casing.count_casing([read(texts)], np.zeros(0, np.int64), read([]))
    keys = np.union1d(about.casing.keys, web.keys)
    counts = about.casing.of(keys) + WEB_WEIGHT * web.of(keys)
    kept = counts.sum(axis=1) >= LEAST_USES
    counts = counts[kept] / np.maximum(counts[kept].max(axis=1, keepdims=True) / 65535, 1)
    path = Path(casing.__file__).with_name("english_casing.npz")
    words = about.casing.words + WEB_WEIGHT * web.words
    np.savez_compressed(path, keys=keys[kept], counts=np.rint(counts).astype(np.uint16), words=words)
    print(f"{kept.sum():,} words and phrases, {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
