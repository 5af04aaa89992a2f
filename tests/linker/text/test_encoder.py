"""Encoders in folders, whose ONNX graph only looks its tokens up, so that the right vectors are known."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import onnx
import pytest
from huggingface_hub import constants
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from linkwalk import SetupError
from linkwalk.text.encoder import TextEncoder
from linkwalk.text.encoder_files import EncoderSpec, spec_of

WORDS = ["[CLS]", "[SEP]", "[UNK]", "query", ":", "a", "wren"]


def encoder(folder, *, pooling=None, inputs=(), external=False, **configs):
    """Write a model whose vector for each token has a 1 in that token's place."""
    (folder / "onnx").mkdir(parents=True)
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    describe = onnx.helper.make_tensor_value_info
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "lookup",
        [describe(name, onnx.TensorProto.INT64, ["texts", "words"]) for name in ("input_ids", *inputs)],
        [describe("tokens", onnx.TensorProto.FLOAT, ["texts", "words", len(WORDS)])],
        [onnx.numpy_helper.from_array(np.eye(len(WORDS), dtype=np.float32), "table")],
    )
    model = onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 13)])
    onnx.save(
        model,
        folder / "onnx/model.onnx",
        save_as_external_data=external,
        location="model.onnx_data",
        size_threshold=0,
    )
    if pooling:
        (folder / "1_Pooling").mkdir()
        configs["1_Pooling/config"] = {f"pooling_mode_{pooling}": True}
    for name, content in configs.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return str(folder)


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("own", {"pooling": "mean_tokens", "inputs": ["position_ids"], "external": True}, "[CLS] [SEP] wren"),
        ("own", {"pooling": "cls_token"}, "[CLS]"),
        ("own", {"pooling": "lasttoken"}, "[SEP]"),
        ("bge-small-en", {}, "[CLS]"),
        ("e5-small-v2", {}, "[CLS] [SEP] query : wren"),
        (
            "own",
            {
                "pooling": "max_tokens",
                "config_sentence_transformers": {"prompts": {"q": "a "}, "default_prompt_name": "q"},
            },
            "[CLS] [SEP] a wren",
        ),
    ],
)
def test_a_model_is_pooled_and_prompted_as_its_makers_meant(tmp_path, name, settings, words):
    loaded = TextEncoder(EncoderSpec.from_stored(spec_of(encoder(tmp_path / name, **settings)).stored()))
    assert [WORDS[place] for place in loaded.encode(["wren"])[0].nonzero()[0]] == words.split()
    assert [WORDS[place] for place in loaded.read("a wren")[1].argmax(axis=1)] == ["a", "wren"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "does not say how its tokens are pooled"),
        ({"pooling": "weightedmean_tokens"}, "weightedmean_tokens"),
        ({"pooling": "mean_tokens", "inputs": ["task_id"]}, "needs the input 'task_id'"),
        ({"pooling": "mean_tokens", "modules": [{"type": "models.Dense", "path": "2_Dense"}]}, "Dense layer"),
    ],
)
def test_a_model_that_cannot_be_followed_is_refused_with_the_reason(tmp_path, settings, cause):
    with pytest.raises(SetupError, match=cause):
        TextEncoder(spec_of(encoder(tmp_path / "own", **settings)))


def test_another_graph_than_the_recorded_one_is_refused(tmp_path):
    spec = spec_of(encoder(tmp_path / "own", pooling="mean_tokens"))
    (tmp_path / "own/onnx/model.onnx").write_bytes(b"another")
    with pytest.raises(SetupError, match="has changed"):
        TextEncoder(spec)


@pytest.mark.parametrize(("status", "cause"), [(404, "does not say how"), (403, "1_Pooling.*status 403")])
def test_a_hub_that_fails_is_not_taken_to_lack_a_file(tmp_path, monkeypatch, status, cause):
    folder = Path(encoder(tmp_path / "own"))

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = folder / self.path.split("/", 5)[5]
            content = path.read_bytes() if path.exists() else b""
            self.send_response(200 if content else status if "Pooling" in self.path else 404)
            for header in (
                ("X-Repo-Commit", "a" * 40),
                ("ETag", hashlib.sha1(content).hexdigest()),
                ("Content-Length", len(content)),
            ):
                self.send_header(*header)
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        with pytest.raises(SetupError, match=cause):
            spec_of("makers/own")
        hub.shutdown()
