"""Does once what a first request would otherwise pay for."""

import numpy as np

from linkwalk.candidates.similarity import ngram_similarity
from linkwalk.linking.engine import Engine
from linkwalk.matching import FormalName, Matcher
from linkwalk.optimiser.problem import problem_of
from linkwalk.optimiser.search import optimise
from linkwalk.types.documents import Document
from linkwalk.types.options import Options, settings_of


def warm_kernels(engine: Engine) -> None:
    """Numba compiles each kernel, or loads it from its cache. No database is needed."""
    ngram_similarity("a", ["b"])
    problem = problem_of([2], np.zeros(2), np.arange(2), np.ones((2, 2), np.float32), "mean", 1)
    optimise(problem, settings_of(Options()))
    names = [FormalName("1", "Acme Tools Inc"), FormalName("2", "Apex Trading")]
    Matcher(names, engine.matchers.model).match(["Acme", "AT"])
    if engine.matchers.model:
        engine.matchers.model.similarity("a", ["b"])


def warm_queries(engine: Engine, kb: str) -> None:
    """Neo4j plans each query once for a generation."""
    with engine.session(kb) as session:
        session.link(Document("Ada Quill left Paris."), Options(explain=True))
