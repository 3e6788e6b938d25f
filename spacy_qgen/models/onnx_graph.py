"""Converting a Llama-like checkpoint to an integer ONNX graph, one tensor at a time to spare memory.

The graph reads `ids` and `positions`, both [rows, tokens]. It attends to the keys and values of a prefix that
all rows share, `shared.N` [heads, length, size], and to each row's own, `own.N` [heads, rows, length, size].
`mask` [rows, tokens, 1, own length + tokens] hides padding and later tokens. The graph returns the `logits`
after each row's last token, and the `new` keys and values, [N, heads, rows, tokens, size].
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from safetensors import safe_open
from transformers.modeling_rope_utils import ROPE_INIT_FUNCTIONS

from .onnx_int8 import Graph, write_graph

LAYOUT = 1  # raise it when the graph changes

_ARCHITECTURES = ("granite", "llama", "qwen2", "qwen3", "smollm3")


def can_convert(config: Any) -> bool:
    return (
        config.model_type in _ARCHITECTURES
        and config.rope_parameters["rope_type"] in ("default", "linear", "llama3")
        and config.hidden_act == "silu"
        and not getattr(config, "use_sliding_window", False)
        and not getattr(config, "quantization_config", None)
    )


def head_size(config: Any) -> int:
    return getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads


def convert(source: Path, config: Any, folder: Path) -> None:
    write_graph(folder, lambda weights: _Decoder(source, config, weights).build())


class _Decoder(Graph):
    def __init__(self, source: Path, config: Any, weights: BinaryIO) -> None:
        super().__init__(weights)
        self._config = config
        self._files: dict[str, Path] = {}
        for file in source.glob("model*.safetensors"):
            with safe_open(file, "pt") as tensors:
                self._files |= dict.fromkeys(tensors.keys(), file)
        self._new: list[str] = []
        angles = self.op("Mul", self.op("Unsqueeze", "positions", [2]), _frequencies(config))
        self._angles = self.op("Cos", angles), self.op("Sin", angles)
        self._batch = self.op("Shape", "ids")
        shared_length = self.op("Shape", "shared.0", start=1, end=2)
        self._lengths = self.op("Concat", shared_length, self.op("Shape", "mask", start=3), axis=0)

    def build(self) -> onnx.ModelProto:
        config, op = self._config, self.op
        x = op("Gather", self._tensor("model.embed_tokens.weight").half().numpy(), op("Reshape", "ids", [-1]))
        x = op("Mul", op("Cast", x, to=TensorProto.FLOAT), float(getattr(config, "embedding_multiplier", 1)))
        residual = float(getattr(config, "residual_multiplier", 1))
        for layer in range(config.num_hidden_layers):
            for block in (self._attention, self._feed_forward):
                x = op("Add", x, op("Mul", block(x, layer), residual))
        x = self._norm(op("Gather", self._by_row(x, [config.hidden_size]), -1, axis=1), "model.norm")
        head = "model.embed_tokens" if config.tie_word_embeddings else "lm_head"
        logits = self._linear(self.quantize(x, config.hidden_size), head)
        op("Div", logits, float(getattr(config, "logits_scaling", 1)), name="logits")
        op("Concat", *(op("Unsqueeze", new, [0]) for new in self._new), axis=0, name="new")

        value, half = helper.make_tensor_value_info, TensorProto.FLOAT16
        inputs = [
            value("ids", TensorProto.INT64, [None] * 2),
            value("positions", TensorProto.FLOAT, [None] * 2),
            value("mask", TensorProto.FLOAT, [None] * 4),
            *(value(f"shared.{n}", half, [None] * 3) for n in range(len(self._new))),
            *(value(f"own.{n}", half, [None] * 4) for n in range(len(self._new))),
        ]
        outputs = [value("logits", TensorProto.FLOAT, None), value("new", half, None)]
        return self.model("decoder", inputs, outputs)

    def _attention(self, x: str, layer: int) -> str:
        config, op, name = self._config, self.op, f"model.layers.{layer}.self_attn"
        heads, size = config.num_key_value_heads, head_size(config)
        group = config.num_attention_heads // heads
        normed = self.quantize(self._norm(x, f"model.layers.{layer}.input_layernorm"), config.hidden_size)
        rotary = config.model_type != "smollm3" or config.no_rope_layers[layer]

        def project(part: str, count: int) -> str:
            """[heads, rows, tokens, count / heads * size]"""
            y = self._linear(normed, f"{name}.{part}_proj")
            if f"{name}.{part}_norm.weight" in self._files:
                y = self._norm(op("Reshape", y, [-1, size]), f"{name}.{part}_norm")
            if rotary and part != "v":
                y = op("RotaryEmbedding", self._by_row(y, [count * size]), *self._angles, num_heads=count)
            return op("Transpose", self._by_row(y, [heads, -1]), perm=[2, 0, 1, 3])

        def remember(new: str) -> tuple[str, str]:
            n = len(self._new)
            self._new.append(op("Cast", new, to=TensorProto.FLOAT16))
            own = op("Concat", f"own.{n}", self._new[-1], axis=2)
            return op("Cast", f"shared.{n}", to=TensorProto.FLOAT), op("Cast", own, to=TensorProto.FLOAT)

        shared_keys, own_keys = remember(project("k", heads))
        shared_values, own_values = remember(project("v", heads))
        queries = op("Reshape", project("q", heads * group), [0, 0, -1, size])
        scale = float(getattr(config, "attention_multiplier", size**-0.5))
        dot: dict[str, Any] = {"domain": "com.microsoft", "transB": 1, "alpha": scale}

        # All rows meet the prefix in one product, so it is held and read once.
        shared = op("FusedMatMul", op("Reshape", queries, [heads, -1, size]), shared_keys, **dot)
        own = op("FusedMatMul", queries, own_keys, **dot)
        own_shape = op("Shape", own)
        own = op("Reshape", own, op("Concat", [heads], self._batch, [group, -1], axis=0))
        own = op("Reshape", op("Add", own, "mask"), op("Concat", op("Shape", shared, end=2), [-1], axis=0))
        weights = op("Softmax", op("Concat", shared, own, axis=2))
        shared, own = f"shared_weights.{layer}", f"own_weights.{layer}"
        self.nodes.append(helper.make_node("Split", [weights, self._lengths], [shared, own], axis=2))
        own = op("MatMul", op("Reshape", own, own_shape), own_values)
        y = op("Add", op("MatMul", shared, shared_values), op("Reshape", own, [heads, -1, size]))
        y = op("Transpose", op("Reshape", y, [heads, -1, group * size]), perm=[1, 0, 2])
        return self._linear(self.quantize(y, heads * group * size), f"{name}.o_proj")

    def _feed_forward(self, x: str, layer: int) -> str:
        config, op, name = self._config, self.op, f"model.layers.{layer}"
        normed = self.quantize(self._norm(x, f"{name}.post_attention_layernorm"), config.hidden_size)
        gate = self._linear(normed, f"{name}.mlp.gate_proj")
        y = op("Mul", op("Mul", gate, op("Sigmoid", gate)), self._linear(normed, f"{name}.mlp.up_proj"))
        return self._linear(self.quantize(y, config.intermediate_size), f"{name}.mlp.down_proj")

    def _linear(self, x: tuple[str, str], name: str) -> str:
        y = self.product(x, self._tensor(f"{name}.weight"))
        if f"{name}.bias" in self._files:
            return self.op("Add", y, self._tensor(f"{name}.bias").float().numpy())
        return y

    def _norm(self, x: str, name: str) -> str:
        weight = self._tensor(f"{name}.weight").float().numpy()
        return self.op("RMSNormalization", x, weight, epsilon=self._config.rms_norm_eps)

    def _by_row(self, x: str, rest: list[int]) -> str:
        return self.op("Reshape", x, self.op("Concat", self._batch, rest, axis=0))

    def _tensor(self, name: str) -> torch.Tensor:
        if name not in self._files:
            raise ValueError(f"its safetensors files lack {name}.")
        with safe_open(self._files[name], "pt") as tensors:  # an open file would keep all it read in memory
            return tensors.get_tensor(name)


def _frequencies(config: Any) -> np.ndarray:
    rope, size = config.rope_parameters, head_size(config)
    if rope["rope_type"] != "default":
        return ROPE_INIT_FUNCTIONS[rope["rope_type"]](config)[0].numpy()
    return (rope["rope_theta"] ** -(np.arange(0, size, 2) / size)).astype(np.float32)
