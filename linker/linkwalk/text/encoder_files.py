"""Finds a text encoder's files, and learns from them how its makers mean it to be used."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from http import HTTPStatus
from itertools import chain
from pathlib import Path
from typing import Any, Self

from linkwalk_client.errors import SetupError

FORMAT = 1
GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_qint8_avx512.onnx", "onnx/model.onnx", "model.onnx")
_POOLINGS = {
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "cls_token": "cls",
    "max_tokens": "max",
    "lasttoken": "last",
}
_GRAPH_ALONE_BYTES = 5 * 2**20  # a smaller graph holds no encoder's weights
_PLAIN_MODULES = frozenset({"Transformer", "Pooling", "Normalize"})
# ONNX ports often leave their configuration out, and E5 gives its prefix in prose alone. These follow the model cards.
_FAMILIES = {
    r"(?<![a-z])e5-(small|base|large)(?!.*instruct)": ("mean", "query: "),
    r"(?<![a-z])bge-(small|base|large|m3)": ("cls", ""),
    r"(all|paraphrase(-multilingual)?)-(minilm|mpnet)|multi-qa-minilm-l6-cos": ("mean", ""),
}


@dataclass(frozen=True)
class EncoderSpec:
    """All that loads the same encoder on another machine, and uses it in the same way.

    `model` is a folder or a name on Hugging Face. `revision` is the hub's commit, or for a folder the graph's SHA-256.
    A knowledge base of the first release recorded the name alone, and was encoded with these defaults.
    """

    model: str
    revision: str = ""
    graph: str = ""
    pooling: str = "mean"
    prefix: str = ""

    def stored(self) -> str:
        """Return the JSON that a generation keeps."""
        return json.dumps(asdict(self) | {"format": FORMAT})

    @classmethod
    def from_stored(cls, stored: str) -> Self:
        """Read what `stored` wrote."""
        fields = json.loads(stored)
        if fields.pop("format", FORMAT) > FORMAT:
            raise SetupError(
                "this knowledge base's encoder was recorded by a newer linkwalk; upgrade linkwalk"
            )
        return cls(**fields)

    def file(self, names: Sequence[str]) -> Path:
        """Return the first of the files that the model has."""
        if not (found := self.optional_file(names)):
            raise SetupError(
                f"cannot load the encoder {self.model!r} (found no {names[-1]}); it must be a folder, or a model that "
                "Hugging Face serves here, with tokenizer.json and an ONNX graph, as `optimum-cli export onnx` writes"
            )
        return found

    def optional_file(self, names: Sequence[str]) -> Path | None:
        """Do as `file`, or return None. One that was downloaded before is used without asking the hub."""
        if Path(self.model).is_dir():
            return next((path for name in names if (path := Path(self.model, name)).is_file()), None)
        from huggingface_hub import try_to_load_from_cache

        # The cache gives a path, or a mark that the hub has no such file, or None where it does not know.
        try:
            cached = {
                name: try_to_load_from_cache(self.model, name, revision=self.revision or None)
                for name in names
            }
        except ValueError:  # it is neither a folder nor shaped like a model's name
            return None
        kept = (Path(path) for path in cached.values() if isinstance(path, str))
        fetched = (self._fetched(name) for name, known in cached.items() if known is None)
        return next(filter(None, chain(kept, fetched)), None)

    def _fetched(self, name: str) -> Path | None:
        """Download a file. A hub that fails is not taken to lack it, since the model would then be used wrongly."""
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import OfflineModeIsEnabled

        try:
            return Path(hf_hub_download(self.model, name, revision=self.revision or None))
        except ValueError:
            return None
        except OSError as error:
            cause = error if hasattr(error, "response") else error.__cause__ or error
            status = getattr(getattr(cause, "response", None), "status_code", None)
            if status == HTTPStatus.NOT_FOUND or isinstance(cause, OfflineModeIsEnabled):
                return None
            raise SetupError(
                f"cannot fetch {name} of the encoder {self.model!r} from Hugging Face "
                f"({f'status {status}' if status else cause}); check the name and the connection, or set "
                "HF_HUB_OFFLINE=1 to use only the files that are here"
            ) from error

    def graph_file(self) -> Path:
        """Return the ONNX graph, with any weights that lie in a file of their own beside it."""
        graph = self.file([self.graph] if self.graph else GRAPHS)
        if Path(self.model).is_dir():
            if self.revision and _digest(graph) != self.revision:
                raise SetupError(
                    f"{graph} has changed since the knowledge base was encoded; restore it, or run `loader refresh`"
                )
        elif graph.stat().st_size < _GRAPH_ALONE_BYTES:
            self.optional_file([f"{self.graph or _name_of(graph)}{ending}" for ending in ("_data", ".data")])
        return graph


def spec_of(model: str) -> EncoderSpec:
    """Read how a model is meant to be used, or refuse it and say why."""
    is_folder = Path(model).is_dir()
    found = EncoderSpec(str(Path(model).resolve()) if is_folder else model)
    graph = found.file(GRAPHS)
    name = _name_of(graph)
    revision = _digest(graph) if is_folder else graph.parents[name.count("/")].name

    def config(path: str) -> Any:
        file = found.optional_file([path])
        try:
            return json.loads(file.read_bytes()) if file else {}
        except ValueError as error:
            raise SetupError(
                f"the encoder {model!r} is damaged: {path} is not JSON; fetch it again"
            ) from error

    modules = {module["type"].rpartition(".")[2]: module["path"] for module in config("modules.json")}
    if others := sorted(set(modules) - _PLAIN_MODULES):
        raise SetupError(
            f"the encoder {model!r} has a {others[0]} layer outside its ONNX graph; choose another"
        )
    called = f"{model} {config('config.json').get('_name_or_path', '')}".lower()
    pooling, prefix = next(
        (usage for family, usage in _FAMILIES.items() if re.search(family, called)), ("", "")
    )
    if declared := config(f"{modules.get('Pooling', '1_Pooling')}/config.json"):
        pooling = _pooling(model, declared)
    if not pooling:
        raise SetupError(
            f"the encoder {model!r} does not say how its tokens are pooled; put it in a folder with the "
            "1_Pooling/config.json of the model that it was made from"
        )
    prompts = config("config_sentence_transformers.json")
    # Names are compared with names, so both sides take the same prompt: that for similarity, or else the default.
    named = prompts.get("prompts") or {}
    prefix = named.get("STS") or named.get(prompts.get("default_prompt_name")) or prefix
    return EncoderSpec(found.model, revision, name, pooling, prefix)


def _pooling(model: str, declared: dict[str, Any]) -> str:
    modes = [
        key.removeprefix("pooling_mode_")
        for key, value in declared.items()
        if key.startswith("pooling_mode_") and value
    ]
    mode = str(declared.get("pooling_mode"))
    modes = modes or [{"mean": "mean_tokens", "cls": "cls_token", "max": "max_tokens"}.get(mode, mode)]
    if len(modes) > 1 or modes[0] not in _POOLINGS or not declared.get("include_prompt", True):
        raise SetupError(
            f"the encoder {model!r} pools in a way that linkwalk does not ({', '.join(modes)}); choose another"
        )
    return _POOLINGS[modes[0]]


def _name_of(graph: Path) -> str:
    return next(name for name in GRAPHS if graph.as_posix().endswith(f"/{name}"))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
