"""A low-rank adapter: for some of a model's linear layers, two thin matrices whose product is added."""

from pathlib import Path

import safetensors.torch
import torch


class Adapter(torch.nn.Module):
    """For training. It hooks into the layers, whose own weights stay as they are."""

    def __init__(self, layers: dict[str, torch.nn.Linear], rank: int) -> None:
        super().__init__()
        self._names = list(layers)
        self.paths = torch.nn.ModuleList(_path(layer, rank) for layer in layers.values())

    def save(self, file: Path) -> None:
        tensors = {name: weight.detach().half().cpu() for name, weight in self._weights().items()}
        file.write_bytes(safetensors.torch.save(tensors))

    def load(self, file: Path, share: float = 1.0) -> None:
        """Moves the weights that share of the way to the file's."""
        tensors = safetensors.torch.load_file(file)
        with torch.no_grad():
            for name, weight in self._weights().items():
                weight.lerp_(tensors[name].to(weight), share)

    def _weights(self) -> dict[str, torch.nn.Parameter]:
        return {
            f"{name}.{part}": weight
            for name, path in zip(self._names, self.paths, strict=True)
            for part, weight in zip(("down", "up"), path.parameters(), strict=True)
        }


def _path(layer: torch.nn.Linear, rank: int) -> torch.nn.Module:
    down = torch.nn.Linear(layer.in_features, rank, bias=False)
    up = torch.nn.Linear(rank, layer.out_features, bias=False)
    torch.nn.init.zeros_(up.weight)  # so that training starts from the model as it is
    path = torch.nn.Sequential(down, up)
    layer.register_forward_hook(lambda _, inputs, output: output + path(inputs[0]))
    return path


def merge(model: torch.nn.Module, file: Path) -> None:
    tensors = safetensors.torch.load_file(file)
    with torch.no_grad():
        for name in {key.rpartition(".")[0] for key in tensors}:
            change = tensors[f"{name}.up"].float() @ tensors[f"{name}.down"].float()
            model.get_parameter(f"{name}.weight").add_(change)
