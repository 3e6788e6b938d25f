"""The shallow reader of "Gated-Attention Readers for Text Comprehension", which can only match words."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import regex
import torch
from torch import nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

from ...lang.en.words import FUNCTION_WORDS, singular

_HOPS = 3
_WIDTH = 64
_BATCH = 32
_ANSWER_WORDS = 4
Embed = Callable[[list[str]], torch.Tensor]


def _words(text: str) -> list[str]:
    return [singular(word) for word in regex.findall(r"\w+", text.lower())] or ["?"]


class GatedAttention(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, _WIDTH)
        self.passage, self.question = (
            nn.ModuleList(nn.GRU(_WIDTH, _WIDTH // 2, bidirectional=True) for _ in range(_HOPS))
            for _ in range(2)
        )

    def forward(
        self, passages: Sequence[list[str]], questions: Sequence[list[str]], embed: Embed
    ) -> torch.Tensor:
        """The log-probability that each word of a passage is in the answer."""
        places = {word: None for words in (*passages, *questions) for word in words}
        table = self.project(embed(list(places)))
        index = {word: place for place, word in enumerate(places)}
        states, asked = (
            [
                table.index_select(0, torch.tensor([index[w] for w in words], device=table.device))
                for words in side
            ]
            for side in (passages, questions)
        )
        for passage_layer, question_layer in zip(self.passage, self.question, strict=True):
            passage, in_passage = _read(passage_layer, states)
            question, in_question = _read(question_layer, asked)
            attention = (passage @ question.mT).masked_fill(~in_question[:, None], -torch.inf).softmax(2)
            gated = passage * (attention @ question)
            states = [own[: len(words)] for own, words in zip(gated, passages, strict=True)]
        summary = question.sum(1) / in_question.sum(1, keepdim=True)
        return (passage @ summary[..., None])[..., 0].masked_fill(~in_passage, -torch.inf).log_softmax(1)

    def fit(self, triples: Sequence[tuple[str, str, str]], embed: Embed, epochs: int) -> None:
        """On (passage, question, answer). The answers are free text, so it learns to point at their words."""
        lessons = []
        for passage, question, answer in triples:
            words, wanted = _words(passage), set(_words(answer)) - FUNCTION_WORDS
            if not wanted.isdisjoint(words):
                lessons.append((words, _words(question), torch.tensor([word in wanted for word in words])))
        optimizer = torch.optim.Adam(self.requires_grad_().parameters(), 0.003)
        for _ in range(epochs if lessons else 0):
            for batch in torch.randperm(len(lessons)).split(_BATCH):
                passages, questions, marks = zip(*(lessons[place] for place in batch), strict=True)
                scores = self(passages, questions, embed)
                right = nn.utils.rnn.pad_sequence(list(marks), batch_first=True).to(scores.device)
                (-scores.masked_fill(~right, -torch.inf).logsumexp(1).mean()).backward()
                optimizer.step()
                optimizer.zero_grad()
        self.requires_grad_(False)

    @torch.no_grad()
    def answer(self, passages: Sequence[str], questions: Sequence[str], embed: Embed) -> list[str]:
        """The words that gather at least half as much attention as the best, summed over their places."""
        split = list(map(_words, passages))
        answers = []
        for words, shares in zip(
            split, self(split, list(map(_words, questions)), embed).exp().tolist(), strict=True
        ):
            sums: defaultdict[str, float] = defaultdict(float)
            for word, share in zip(words, shares, strict=False):
                sums[word] += share
            best = sorted(sums, key=sums.__getitem__, reverse=True)[:_ANSWER_WORDS]
            answers.append(" ".join(word for word in best if 2 * sums[word] >= sums[best[0]]))
        return answers


def _read(layer: nn.Module, rows: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """The padded states, and which of them are real."""
    states, lengths = pad_packed_sequence(
        layer(pack_sequence(rows, enforce_sorted=False))[0], batch_first=True
    )
    return states, (torch.arange(states.shape[1]) < lengths[:, None]).to(states.device)
