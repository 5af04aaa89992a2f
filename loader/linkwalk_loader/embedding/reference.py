"""DeepWalk through gensim's word2vec: the reference that the compiled trainer is measured against."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.compiled import random_stream
from linkwalk_loader.embedding.embedder import Adjacency, WalkSettings
from linkwalk_loader.embedding.walks import random_walks, rounds


@dataclass
class _Corpus:
    """The same walks for every epoch."""

    graph: Adjacency
    settings: WalkSettings
    advance: Callable[[float], None]
    failures: list[Exception] = field(default_factory=list)

    def __iter__(self) -> Iterator[list[int]]:
        graph, settings = self.graph, self.settings
        for done, origins in rounds(len(graph.pages), settings.walks, np.random.default_rng(settings.seed)):
            state = random_stream(settings.seed, done)
            walks = random_walks(graph.starts, graph.neighbours, origins, settings.walk_length, state)
            yield from walks.tolist()
            try:
                self.advance(len(origins) / (len(graph.pages) * settings.walks * settings.epochs))
            except Exception as error:  # gensim would wait for ever on a corpus that raises
                self.failures.append(error)
                return


def gensim_deepwalk(graph: Adjacency, settings: WalkSettings, advance: Callable[[float], None]) -> Floats:
    """Return a vector for each vertex, learned from random walks by gensim's word2vec."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        negative=settings.negatives,
        sg=1,
        min_count=0,
        sample=0,
        sorted_vocab=0,
        seed=settings.seed,
        workers=settings.threads,
    )
    model.build_vocab_from_freq(dict(enumerate(np.diff(graph.starts).tolist())))
    corpus = _Corpus(graph, settings, advance)
    model.train(corpus, total_examples=len(graph.pages) * settings.walks, epochs=settings.epochs)
    if corpus.failures:
        raise corpus.failures[0]
    vectors: Floats = model.wv.vectors
    return vectors
