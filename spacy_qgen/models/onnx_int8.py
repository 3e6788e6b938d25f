"""Writing an ONNX graph whose matrix products are in integers, and opening it on the CPU.

Conversions stay in users' caches: a change to what is written must raise the `LAYOUT` of every graph.
"""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

_GRAPH = "model.onnx"
_WEIGHTS = "weights.bin"
_MIXED = 64  # channels that are rotated together
_LARGEST_WEIGHT = 63  # AVX2 adds pairs of products in 16 bits, which larger weights would overflow
_ALIGNMENT = 65536  # at which every system can map a file into memory
_ROWS_AT_ONCE = 1024


class Graph:
    """Nodes in the making, with integer matrix products."""

    def __init__(self, weights: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights

    def op(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """Add a node. An input is another node's name, or a constant."""
        name = name or f"{kind}.{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def quantize(self, x: str, width: int) -> tuple[str, str]:
        """Each token as bytes, and its scale.

        A few channels are far larger than the rest, which would round to nothing. A Hadamard rotation spreads
        them out, and `product` rotates the weights to match.
        """
        rotation = _rotation(width).numpy()
        x = self.op("MatMul", self.op("Reshape", x, [-1, len(rotation)]), rotation)
        x = self.op("Reshape", x, [-1, width])
        scale = self.op("Add", self.op("ReduceMax", self.op("Abs", x), [1]), 1e-12)
        return self.op("QuantizeLinear", self.op("Div", x, scale), 1 / 127, np.uint8(128)), scale

    def product(self, x: tuple[str, str], weight: torch.Tensor) -> str:
        rotation = _rotation(weight.shape[1])
        rounded, scales = torch.empty(weight.shape[::-1], dtype=torch.int8), torch.empty(len(weight))
        for start in range(0, len(weight), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            rows = (weight[part].float().unflatten(1, (-1, len(rotation))) @ rotation).flatten(1)
            scales[part] = rows.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT
            rounded[:, part] = rows.div_(scales[part, None]).round_().to(torch.int8).T
        inputs = (x[0], rounded.numpy(), 1 / 127, scales.numpy(), np.uint8(128))
        return self.op("Mul", self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft"), x[1])

    def model(self, name: str, inputs: list[Any], outputs: list[Any]) -> onnx.ModelProto:
        graph = helper.make_graph(self.nodes, name, inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=11)

    def _constant(self, value: Any) -> str:
        name = f"constant.{len(self.constants)}"
        array = np.asarray(value, {float: np.float32, int: np.int64, list: np.int64}.get(type(value)))
        if array.nbytes < _ALIGNMENT:
            tensor = numpy_helper.from_array(array, name)
        else:
            offset = self._weights.seek(-self._weights.tell() % _ALIGNMENT, 1)
            self._weights.write(array.data)
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location="EXTERNAL")
            for key, place in {"location": _WEIGHTS, "offset": offset, "length": array.nbytes}.items():
                tensor.external_data.add(key=key, value=str(place))
        self.constants.append(tensor)
        return name


def write_graph(folder: Path, build: Callable[[BinaryIO], onnx.ModelProto]) -> None:
    """`build` gets the file for its large constants."""
    with (folder / _WEIGHTS).open("wb") as weights:
        model = build(weights)
    onnx.save(model, folder / _GRAPH)


def open_session(folder: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case another package has started it
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    # Threads that wait asleep and take work in small shares lose little when another program needs a core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.dynamic_block_base", "4")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(folder / _GRAPH, options, providers=["CPUExecutionProvider"])


def _rotation(width: int) -> torch.Tensor:
    size = math.gcd(width, _MIXED)
    return torch.from_numpy(hadamard(size) / math.sqrt(size)).float()
