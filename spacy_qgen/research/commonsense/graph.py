"""Triples as a graph, and the GCN that sums it up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex
import torch
from torch import nn

from ...protocols import Triple
from .conceptnet import key_of

_LAYERS = 2


class Graphs(NamedTuple):
    """Several graphs as one that is not connected."""

    nodes: torch.Tensor  # a vector for each
    owners: torch.Tensor  # which graph each node is of
    edges: torch.Tensor  # (head, tail, relation) rows
    relations: torch.Tensor  # a vector for each
    size: int


def graphs_of(triples: Sequence[Sequence[Triple]], embed: Callable[[list[str]], torch.Tensor]) -> Graphs:
    nodes: dict[tuple[int, str], int] = {}
    relations: dict[str, int] = {}
    texts: dict[int, str] = {}
    edges = []
    for owner, own in enumerate(triples):
        for head, relation, tail in own:
            ends = [nodes.setdefault((owner, key_of(text)), len(nodes)) for text in (head, tail)]
            for node, text in zip(ends, (head, tail), strict=True):
                texts.setdefault(node, text)
            edges.append([*ends, relations.setdefault(relation, len(relations))])
    vectors = embed(list(texts.values()))
    return Graphs(
        vectors,
        torch.tensor([owner for owner, _ in nodes], dtype=torch.long, device=vectors.device),
        torch.tensor(edges, dtype=torch.long, device=vectors.device).reshape(-1, 3),
        embed([regex.sub(r"(?<=.)(?=\p{Lu})", " ", name).lower() for name in relations]),
        len(triples),
    )


class GCN(nn.Module):
    """Kipf and Welling's layers. A message also carries its edge's relation, negated on the way back."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.node = nn.Linear(size, width)
        self.relation = nn.Linear(size, width, bias=False)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(_LAYERS))

    def forward(self, graphs: Graphs) -> torch.Tensor:
        """e_kg: the mean of each graph's nodes, and zeros for an empty graph."""
        heads, tails, kinds = graphs.edges.T
        sources, targets = torch.cat([heads, tails]), torch.cat([tails, heads])
        # `index_select`, since the gradient of plain indexing is summed in no fixed order.
        relations = self.relation(graphs.relations).index_select(0, kinds)
        relations = torch.cat([relations, -relations])
        states = self.node(graphs.nodes)
        scale = (1 + targets.bincount(minlength=len(states))).rsqrt()[:, None]
        for layer in self.layers:
            messages = (states.index_select(0, sources) + relations) * scale[sources]
            states = layer((states * scale).index_add(0, targets, messages) * scale).relu()
        sums = states.new_zeros(graphs.size, states.shape[1]).index_add(0, graphs.owners, states)
        return sums / graphs.owners.bincount(minlength=graphs.size).clamp(1)[:, None]
