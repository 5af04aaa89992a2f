"""`linkwalk demo`"""

from importlib.resources import as_file, files

from linkwalk.runtime.terminal import notices
from linkwalk_cli.commands.printing import links_table

KB = "demo"
NEXT = f"""
Next:
  echo "Armstrong and Aldrin flew Apollo to the Moon" | linkwalk link --kb {KB} --explain
  linkwalk candidates Paris --kb {KB} --browser
  linkwalk serve --kb {KB} --http-port 8080
  loader import YOUR_DUMPS
  linkwalk db stop"""


def demo() -> None:
    """Set everything up, import a small sample and link sentences in which one name has several meanings."""
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk.linker.linker import Linker
    from linkwalk.runtime.parallel import in_background
    from linkwalk_loader.importing import import_sources
    from linkwalk_loader.publishing.generations import list_generations

    compiling = in_background(_compile)  # while Neo4j is downloaded and starts
    sample = files("linkwalk_cli") / "demo"
    with Database() as database, as_file(sample / "sample.ttl") as path:
        if not any(found.kb == KB and part == "live" for found, part in list_generations(database)):
            import_sources(database, KB, {"sources": [path]})
    notices.print("Linking (the first run on a machine compiles the linker)")
    compiling.result()
    with Linker(KB) as linker:
        for sentence in (sample / "sentences.txt").read_text(encoding="utf-8").splitlines():
            print(f"\n{links_table(linker.link(sentence), sentence)}", flush=True)
    notices.print(NEXT)


def _compile() -> None:
    """Warm a linker of a graph in memory, which makes Numba compile its kernels."""
    import numpy as np

    from linkwalk import Entity, Linker, MemoryKnowledgeBase

    people = [Entity(name, name, abstract="A singer.") for name in ("Ada Quill", "Bo Holm")]
    kb = MemoryKnowledgeBase(people, embeddings={person.uri: np.ones(2, np.float32) for person in people})
    with Linker(kb) as linker:
        linker.warm()
