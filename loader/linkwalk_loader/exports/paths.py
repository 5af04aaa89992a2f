"""Keeps the paths of one machine out of an export. A file is named as if it lay beside the export."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from linkwalk.kb.neo4j.generation import Generation
from linkwalk_loader.recipe import Recipe

_BESIDE = "./"


def without_paths(generation: Generation) -> Generation:
    """Return the generation with only the names of its sources, examples, vectors and encoder's folder."""
    return _with_each_path(
        generation, lambda path: _BESIDE + Path(path).name if Path(path).is_absolute() else path
    )


def with_paths(generation: Generation, export: Path, replaced: Sequence[Generation]) -> Generation:
    """Place each file where the `replaced` generation has one of its name, or else beside the export."""
    known: dict[str, str] = {}
    for earlier in replaced:
        _with_each_path(earlier, lambda path: known.setdefault(Path(path).name, path))

    def placed(path: str) -> str:
        if not path.startswith(_BESIDE):
            return path
        name = Path(path).name
        return known.get(name) or str(export.absolute().with_name(name))

    return _with_each_path(generation, placed)


def _with_each_path(generation: Generation, change: Callable[[str], str]) -> Generation:
    changed = replace(
        generation, encoder=change(generation.encoder), word_vectors=change(generation.word_vectors)
    )
    if generation.encoder_spec and (spec := generation.text_encoder):
        changed = replace(changed, encoder_spec=replace(spec, model=change(spec.model)).stored())
    if generation.recipe:
        recipe = Recipe.of(generation)
        recipe = replace(
            recipe,
            sources=tuple(map(change, recipe.sources)),
            examples=tuple(map(change, recipe.examples)),
            vectors=change(recipe.vectors),
            encoder=change(recipe.encoder),
            word_vectors=change(recipe.word_vectors),
        )
        changed = replace(changed, recipe=recipe.stored())
    return changed
