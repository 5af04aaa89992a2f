"""Works out an import's recipe from its flags and from the knowledge base's last import."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import graph_database
from linkwalk.runtime.terminal import notices, printable
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.recipe import GRAPH_SETTINGS, Recipe


def next_recipe(
    database: Database, live: Generation | None, given: Mapping[str, Any], cleared: Collection[str]
) -> Recipe:
    """Return the live generation's recipe with the flags applied, and print what they change."""
    earlier = Recipe.of(live) if live else Recipe()
    recipe = earlier.changed(given, cleared)
    if not recipe.sources and not recipe.from_graph:
        cause = f"{live.kb!r} was imported before sources were stored, so " if live else ""
        raise InvalidInput(f"{cause}name a file or folder to `loader import`, or give it --from-graph")
    if given.keys() & GRAPH_SETTINGS and not recipe.from_graph:
        raise InvalidInput("--label, --name-property and --id-property go with --from-graph")
    if live and not live.recipe:
        decided = {*given, *cleared}
        _check_nothing_is_lost(live, decided)
        earlier = replace(earlier, sources=recipe.sources, from_graph=recipe.from_graph)
        if recipe.from_graph and "label" not in decided:
            labels = _labels_imported(database, live)
            earlier, recipe = replace(earlier, label=labels), replace(recipe, label=labels)
    for line in recipe.differences(earlier, given) if live else ():
        notices.print(printable(line))
    return recipe


def _check_nothing_is_lost(live: Generation, decided: Collection[str]) -> None:
    """A generation from before recipes shows that these files were used, and not where they are."""
    if live.examples and "examples" not in decided:
        raise InvalidInput(f"{live.kb!r} was imported with --examples; give them again, or --clear examples")
    if live.embedder == "file" and "vectors" not in decided and "embedder" not in decided:
        raise InvalidInput(f"{live.kb!r} was imported with --vectors; give them again, or --clear vectors")


def _labels_imported(database: Database, live: Generation) -> tuple[str, ...]:
    """Return the labels that bring in no kind of node beyond those that the generation already serves."""
    served = {frozenset(map(str.lower, types)) for (types,) in database.stream("read/type_sets", live.id)}
    ontology = Ontology()
    included: set[str] = set()
    excluded: set[str] = set()
    with graph_database(database.settings) as users:
        label_sets = users.retried(lambda transaction: transaction.rows("graph/label_sets"))
    for (labels,) in label_sets:
        is_served = frozenset(map(str.lower, ontology.with_ancestors(labels))) in served
        (included if is_served else excluded).update(labels)
    if not included - excluded:
        raise InvalidInput(
            f"{live.kb!r} does not record which nodes it was made from; name them with --label, "
            "or take every node with --clear label"
        )
    return tuple(sorted(included - excluded))
