"""A DeBERTa-v2 or v3 classifier on the CPU, in integers, through ONNX Runtime.

The graph reads the `ids` of one unpadded text, [tokens], and returns its `logits`, [1, labels], and the
last layer's `states`, [tokens, width].
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from torch.nn.functional import linear

from .int8 import conversion_folder, convert_once
from .onnx_int8 import Graph, open_session, write_graph

LAYOUT = 2  # raise it when the graph changes

_ACTIVATIONS = {"gelu": "Gelu", "tanh": "Tanh"}


def can_convert(config: Any) -> bool:
    """Whether it is built as the published models are."""
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
        and getattr(config, "share_att_key", False)
        and not (config.position_biased_input or config.type_vocab_size)
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and {config.hidden_act, config.pooler_hidden_act, getattr(config, "conv_act", "tanh")}
        <= _ACTIVATIONS.keys()
    )


class OnnxDeberta:
    """`load` gives the PyTorch model, and is called only to convert it."""

    def __init__(self, name: str, source: Path, load: Callable[[], Any]) -> None:
        def build(weights: BinaryIO) -> onnx.ModelProto:
            return _Classifier(load().requires_grad_(False), weights).build()

        folder = conversion_folder(source, LAYOUT, "onnx")
        convert_once(name, folder, lambda partial: write_graph(partial, build))
        self._session = open_session(folder)

    def __call__(self, tokens: Mapping[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
        logits, states = self._session.run(["logits", "states"], {"ids": tokens["input_ids"][0].numpy()})
        return torch.from_numpy(logits[0]), torch.from_numpy(states)


class _Classifier(Graph):
    def __init__(self, model: Any, weights: BinaryIO) -> None:
        super().__init__(weights)
        self._model, self._config = model, model.config
        encoder, op = model.deberta.encoder, self.op
        for part in encoder.children():
            if part is not encoder.layer:  # the layers are widened one matrix at a time, to spare memory
                part.float()
        self._distances = encoder.get_rel_embedding()

        # Which embedding stands for the distance between each two tokens. Further ones share the last.
        span, farthest = len(self._distances) // 2, encoder.max_relative_positions
        ahead = encoder.get_rel_pos(torch.empty(2 * farthest + 1, 0))[0, :, farthest]
        count = op("Shape", "ids")
        places = op("Range", 0, op("Squeeze", count), 1)
        apart = op("Clip", op("Sub", op("Unsqueeze", places, [1]), places), -farthest, farthest)
        rows = op("Gather", (ahead + span).clamp(0, 2 * span - 1).numpy(), op("Add", apart, farthest))
        # A short text needs only a few of them.
        first, last = op("ReduceMin", rows, keepdims=0), op("ReduceMax", rows, keepdims=0)
        self._needed = op("Range", first, op("Add", last, 1), 1)
        self._rows = op("Expand", op("Sub", rows, first), [self._config.num_attention_heads, 1, 1])

    def build(self) -> onnx.ModelProto:
        model, config, op = self._model, self._config, self.op
        embeddings, encoder = model.deberta.embeddings, model.deberta.encoder
        words = op("Gather", embeddings.word_embeddings.weight.half().numpy(), "ids")
        x = words = self._norm(op("Cast", words, to=TensorProto.FLOAT), embeddings.LayerNorm)
        for n, layer in enumerate(encoder.layer):
            x = self._add(x, self._attention(x, layer.attention.self), layer.attention.output)
            y = self._linear(self.quantize(x, config.hidden_size), layer.intermediate.dense)
            x = self._add(x, op(_ACTIVATIONS[config.hidden_act], y), layer.output)
            if n == 0 and encoder.conv:
                x = self._norm(op("Add", x, self._convolve(words, encoder.conv)), encoder.conv.LayerNorm)
        op("Identity", x, name="states")
        x = op("Gemm", op("Gather", x, [0]), *_parameters(model.pooler.dense), transB=1)
        x = op(_ACTIVATIONS[config.pooler_hidden_act], x)
        op("Gemm", x, *_parameters(model.classifier), transB=1, name="logits")
        value = helper.make_tensor_value_info
        inputs, outputs = (
            [value("ids", TensorProto.INT64, [None])],
            [value(name, TensorProto.FLOAT, None) for name in ("logits", "states")],
        )
        return self.model("classifier", inputs, outputs)

    def _attention(self, x: str, attention: Any) -> str:
        op, heads, size = self.op, attention.num_attention_heads, attention.attention_head_size
        rounded = self.quantize(x, self._config.hidden_size)

        def of_tokens(projection: Any) -> str:
            """[heads, tokens, size]"""
            y = op("Reshape", self._linear(rounded, projection), [-1, heads, size])
            return op("Transpose", y, perm=[1, 0, 2])

        def of_distances(projection: Any) -> str:
            """[heads, distances, size]. It is the same for every text, so it is computed now."""
            y = linear(self._distances, projection.weight.float(), projection.bias.float())
            table = y.unflatten(1, (heads, size)).transpose(0, 1).half().contiguous().numpy()
            return op("Cast", op("Gather", table, self._needed, axis=1), to=TensorProto.FLOAT)

        def dot(left: str, right: str) -> str:
            return op("FusedMatMul", left, right, domain="com.microsoft", transB=1, alpha=(3 * size) ** -0.5)

        queries, keys = of_tokens(attention.query_proj), of_tokens(attention.key_proj)
        to_distance = op("GatherElements", dot(queries, of_distances(attention.key_proj)), self._rows, axis=2)
        to_token = op("GatherElements", dot(of_distances(attention.query_proj), keys), self._rows, axis=1)
        weights = op("Softmax", op("Add", op("Add", dot(queries, keys), to_distance), to_token))
        return op("Transpose", op("MatMul", weights, of_tokens(attention.value_proj)), perm=[1, 0, 2])

    def _add(self, x: str, y: str, output: Any) -> str:
        """End a block: project its result `y`, and add that to its input."""
        y = self._linear(self.quantize(y, output.dense.in_features), output.dense)
        return self._norm(self.op("Add", x, y), output.LayerNorm)

    def _convolve(self, x: str, layer: Any) -> str:
        op, conv = self.op, layer.conv
        x = op("Unsqueeze", op("Transpose", x), [0])
        x = op("Conv", x, *_parameters(conv), group=conv.groups, pads=conv.padding * 2)
        return op(_ACTIVATIONS[layer.conv_act], op("Transpose", op("Squeeze", x, [0])))

    def _linear(self, x: tuple[str, str], layer: Any) -> str:
        return self.op("Add", self.product(x, layer.weight), layer.bias.float().numpy())

    def _norm(self, x: str, layer: Any) -> str:
        return self.op("LayerNormalization", x, *_parameters(layer), epsilon=layer.eps)


def _parameters(layer: Any) -> list[np.ndarray]:
    return [layer.weight.float().numpy(), layer.bias.float().numpy()]
