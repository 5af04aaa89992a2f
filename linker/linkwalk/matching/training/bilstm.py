"""The paper's encoder (section 3) in PyTorch, and the same computation as an ONNX graph."""

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from linkwalk.matching.encoder import SYMBOLS, Comparison
from linkwalk.runtime.arrays import Floats

DROPOUT = 0.5
_NAMES_AT_ONCE = 128
# Twice as fast where the processor has it, and far slower where it is emulated.
_CPU_HAS_BFLOAT16: bool = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()


class BiLstm(nn.Module):
    """Characters, a BiLSTM, then the sum of max-pooling and of attention over its states."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(SYMBOLS, units // 4)
        # Two one-way layers over padded input are much faster than one two-way layer over packed input.
        self.forwards = nn.LSTM(units // 4, units, batch_first=True)
        self.backwards = nn.LSTM(units // 4, units, batch_first=True)
        self.attention = nn.Linear(2 * units, units // 2)
        self.context = nn.Linear(units // 2, 1, bias=False)

    def forward(self, symbols: Tensor, lengths: Tensor) -> Tensor:
        """Return a vector for each row of symbols. Names of like length go together, to spare padding."""
        order = lengths.argsort(stable=True)
        chunks = torch.split(order, _NAMES_AT_ONCE * (32 if self.embedding.weight.is_cuda else 1))
        with torch.autocast("cpu", torch.bfloat16, enabled=_CPU_HAS_BFLOAT16):
            vectors = [self._pooled(symbols[chunk, : lengths[chunk[-1]]], lengths[chunk]) for chunk in chunks]
        return torch.cat(vectors).float()[order.argsort().to(vectors[0].device)]

    def _pooled(self, symbols: Tensor, lengths: Tensor) -> Tensor:
        device = self.embedding.weight.device
        symbols, lengths = symbols.to(device), lengths.to(device)[:, None]
        places = torch.arange(symbols.shape[1], device=symbols.device)
        padding = (places >= lengths)[..., None]
        mirrored = torch.where(places < lengths, lengths - 1 - places, places)
        ahead = self.forwards(self.embedding(symbols))[0]
        behind = self.backwards(self.embedding(symbols.gather(1, mirrored)))[0]
        states = torch.cat([ahead, behind.gather(1, mirrored[..., None].expand_as(behind))], dim=2)
        pooled = states.masked_fill(padding, -1).amax(dim=1)
        focus = self.context(torch.tanh(self.attention(states))).masked_fill(padding, -torch.inf)
        vectors: Tensor = pooled + (focus.softmax(dim=1) * states).sum(dim=1)
        return vectors


def drop_out(groups: Tensor) -> Tensor:
    """Apply one dropout mask to each group of vectors. Masks of their own would part equal names more than any typo."""
    return groups * nn.functional.dropout(torch.ones_like(groups[:, :1]), DROPOUT)


def likeness(comparison: Comparison, left: Tensor, right: Tensor) -> Tensor:
    """F: GESD (equation 2), or the cosine moved to run from 0 to 1. Vectors are taken at unit length."""
    left = nn.functional.normalize(left, dim=-1)
    right = nn.functional.normalize(right, dim=-1)
    dot = (left * right).sum(dim=-1)
    if comparison == "cosine":
        return (1 + dot) / 2
    return torch.sigmoid(dot) / (1 + ((left - right).square().sum(dim=-1) + 1e-8).sqrt())


def hinge_loss(likenesses: Tensor, scores: Tensor, margin: float) -> Tensor:
    """Equation 1. In each row the true name comes first, then the false ones; scores are tf-idf cosines."""
    weighted = scores * likenesses
    return (margin - weighted[:, :1] + weighted[:, 1:]).relu().mean()


def to_onnx(network: BiLstm) -> bytes:
    """Return a graph from `symbols` (names of one length) to `vectors`, not yet at unit length."""
    units = network.forwards.hidden_size
    state = {name: value.cpu().numpy() for name, value in network.state_dict().items()}

    def both_ways(name: str) -> Floats:
        # PyTorch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
        gates = [np.split(state[f"{way}.{name}_l0"], 4) for way in ("forwards", "backwards")]
        return np.stack([np.concatenate([way[gate] for gate in (0, 3, 1, 2)]) for way in gates])

    constants = {
        "embedding": state["embedding.weight"],
        "input_weights": both_ways("weight_ih"),
        "state_weights": both_ways("weight_hh"),
        "biases": np.hstack([both_ways("bias_ih"), both_ways("bias_hh")]),
        "attention": state["attention.weight"].T,
        "attention_bias": state["attention.bias"],
        "context": state["context.weight"].T,
        "joined_shape": np.array([0, 0, 2 * units], np.int64),
        "time_axis": np.array([0], np.int64),
    }
    node = helper.make_node
    lstm_inputs = ["embedded", "input_weights", "state_weights", "biases"]
    nodes = [
        node("Transpose", ["symbols"], ["by_time"]),
        node("Gather", ["embedding", "by_time"], ["embedded"]),
        node("LSTM", lstm_inputs, ["by_way"], hidden_size=units, direction="bidirectional"),
        node("Transpose", ["by_way"], ["by_name"], perm=[0, 2, 1, 3]),
        node("Reshape", ["by_name", "joined_shape"], ["states"]),
        node("ReduceMax", ["states", "time_axis"], ["pooled"], keepdims=0),
        node("MatMul", ["states", "attention"], ["projected"]),
        node("Add", ["projected", "attention_bias"], ["shifted"]),
        node("Tanh", ["shifted"], ["keys"]),
        node("MatMul", ["keys", "context"], ["focus"]),
        node("Softmax", ["focus"], ["shares"], axis=0),
        node("Mul", ["shares", "states"], ["weighted"]),
        node("ReduceSum", ["weighted", "time_axis"], ["attended"], keepdims=0),
        node("Add", ["pooled", "attended"], ["vectors"]),
    ]
    graph = helper.make_graph(
        nodes,
        "name_encoder",
        [helper.make_tensor_value_info("symbols", TensorProto.INT64, ["names", "characters"])],
        [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["names", 2 * units])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
    onnx.checker.check_model(model)
    return bytes(model.SerializeToString())
