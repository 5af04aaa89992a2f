"""Turns the ranking files of earlier releases into today's format, as they load."""

from collections.abc import Mapping
from typing import Any

from linkwalk.models.network import Network

_RENAMED = {
    "homeland": "demonym", "bearer": "longer", "surname_bearer": "with_that_surname", "singular_listed": "form_listed",
    "share_of_its_uses": "share_of_entity_uses", "not_its_name": "not_inherited",
}  # fmt: skip


def migrated(old: Mapping[str, Any], shipped: Mapping[str, Any]) -> dict[str, Any]:
    """Convert a file of an earlier format. `shipped` is today's model as it is stored.

    The file keeps its ranking of candidates, less the features that have gone, and new features get the shipped
    weights. Its confidence and detection rest on inputs that have gone, so the shipped ones take their place.
    """
    own = _renamed(old["weights"])
    new = {name: value for name, value in shipped.items() if name != "refinement"}
    new["weights"] = {name: own.get(name, weight) for name, weight in shipped["weights"].items()}
    new["knowledge_bases"] = old.get("knowledge_bases", ())
    new["fitted_on"] = old.get("fitted_on", ())
    new["constants"] = old.get("constants", shipped["constants"])
    if stored := old.get("refinement"):
        if old["format"] == 2:
            stored |= {
                "later_layers": [stored["outputs"]],
                "biases": [stored["hidden_bias"], stored["output_bias"]],
            }
        network = Network.from_stored(stored | {"inputs": _renamed(stored["inputs"])}, 1)
        read = {*network.names, *shipped["refinement"]["inputs"]}
        names = tuple(name for name in shipped["weights"] if name in read)
        new["refinement"] = network.with_inputs(names).stored(9)
    return new


def _renamed(weights: Mapping[str, Any]) -> dict[str, Any]:
    return {_RENAMED.get(name, name): value for name, value in weights.items()}
