"""The pretrained decoder under a steering: a seq2seq model that also sees the passage, or GPT-2."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    DynamicCache,
    EncoderDecoderCache,
)

from ...models.hub import find_checkpoint, load_tokenizer, load_weights, loading
from ...models.seq2seq.generator import Traits
from .beams import Beams, Written
from .steering import Shape, Steering

Memory = Sequence[torch.Tensor]  # the encoder's states for each row; empty for GPT-2
_SHRINK_AT = 0.7  # of a batch's rows. Leaving out the finished ones copies the cache, so it waits for several
_CPU_TOKENS = 112  # of targets in one pass, padding included


class Decoder:
    def __init__(self, name: str) -> None:
        folder = find_checkpoint(name)
        with loading(name):
            config = AutoConfig.from_pretrained(folder)
            self.sees_passage: bool = config.is_encoder_decoder
            if not self.sees_passage and config.model_type != "gpt2":
                raise ValueError("it is neither GPT-2 nor a sequence-to-sequence model, such as T5 or BART.")
            model_class = AutoModelForSeq2SeqLM if self.sees_passage else AutoModelForCausalLM
            self.model = load_weights(model_class, folder, "generation").float().eval().requires_grad_(False)
            self.tokenizer: Any = load_tokenizer(folder)
        traits, generation = Traits.of(self.model), self.model.generation_config
        self.max_prompt_tokens = traits.max_prompt_tokens
        self.shape = _shape_of(config)
        self.end: int = self.tokenizer.eos_token_id
        start = generation.decoder_start_token_id if self.sees_passage else self.tokenizer.bos_token_id
        self._start = [start] if traits.forced_start is None else [start, traits.forced_start]

    def thaw(self) -> torch.nn.ParameterList:
        """Let the decoder's own weights be trained, and return them. What an encoder uses stays frozen."""
        frozen = set(self.model.get_encoder().parameters()) if self.sees_passage else set()
        return torch.nn.ParameterList(p.requires_grad_() for p in self.model.parameters() if p not in frozen)

    @torch.no_grad()
    def read(self, prompts: list[str]) -> list[torch.Tensor]:
        """The frozen encoder's states. No gradient passes through it, so they can be cached."""
        options = {"padding": True, "truncation": True, "max_length": self.max_prompt_tokens}
        batch = self.tokenizer(prompts, return_tensors="pt", **options).to(self.model.device)
        states = self.model.get_encoder()(batch.input_ids, batch.attention_mask).last_hidden_state
        return [own[mask.bool()] for own, mask in zip(states, batch.attention_mask, strict=True)]

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)

    def decode(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(
            [i for i in ids if i != self.end], clean_up_tokenization_spaces=False
        ).strip()

    def losses(self, steering: Steering, memory: Memory, targets: Sequence[list[int]]) -> torch.Tensor:
        """The negative log-likelihood of each row's tokens."""
        if self.model.device.type != "cpu":
            return self._losses(steering, memory, targets)
        # Half of a whole batch would be padding, which costs a CPU as much as tokens do.
        groups: list[list[int]] = []
        for row in sorted(range(len(targets)), key=lambda row: len(targets[row])):
            if not groups or len(targets[row]) * (len(groups[-1]) + 1) > _CPU_TOKENS:
                groups.append([])
            groups[-1].append(row)
        losses = [
            self._losses(steering.of(rows), memory and [memory[r] for r in rows], [targets[r] for r in rows])
            for rows in groups
        ]
        return torch.cat(losses)[torch.tensor([row for rows in groups for row in rows]).argsort()]

    def _losses(self, steering: Steering, memory: Memory, targets: Sequence[list[int]]) -> torch.Tensor:
        labels = pad_sequence([torch.tensor(own) for own in targets], True, -100).to(self.model.device)
        start = labels.new_tensor(self._start).expand(len(labels), -1)
        ids = torch.cat([start, labels[:, :-1].clamp(0)], 1)
        logits = self._run(ids, steering, self._state(steering, memory))[:, -labels.shape[1] :]
        losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
        return losses.view_as(labels).sum(1)

    @torch.no_grad()
    def write(
        self, steering: Steering, memory: Memory, temperature: float, chances: torch.Tensor
    ) -> list[Written]:
        """Greedily at temperature 0. `chances` has a uniform number for each row and token, to sample by."""
        state, device = self._first_state(steering, memory), self.model.device
        ids = torch.tensor([self._start] * len(chances), device=device)
        rows: list[list[int]] = [[] for _ in chances]
        sums = [0.0] * len(chances)
        batch = list(range(len(chances)))  # the rows that still pass through the model
        unfinished = set(batch)
        for column in chances.T.to(device):
            logits = self._run(ids, steering, state)[:, -1]
            if temperature:
                passed = (logits / temperature).softmax(1).cumsum(1)
                ids = (passed < column[batch, None] * passed[:, -1:]).sum(1, keepdim=True)
            else:
                ids = logits.argmax(1, keepdim=True)
            tokens, scores = ids[:, 0].tolist(), logits.log_softmax(1).gather(1, ids)[:, 0].tolist()
            for row, token, score in zip(batch, tokens, scores, strict=True):
                if row in unfinished:
                    rows[row].append(token)
                    sums[row] += score
            if not (unfinished := {row for row in unfinished if rows[row][-1] != self.end}):
                break
            if len(unfinished) <= _SHRINK_AT * len(batch):
                kept = [place for place, row in enumerate(batch) if row in unfinished]
                batch, ids = [batch[place] for place in kept], ids[kept]
                steering, state = _select(steering, state, torch.tensor(kept, device=device))
        return [(own, total / len(own)) for own, total in zip(rows, sums, strict=True)]

    @torch.no_grad()
    def search(
        self, steering: Steering, memory: Memory, rows: int, width: int, most_tokens: int
    ) -> list[list[Written]]:
        """Each row's beams that ended, the best first."""
        owners, device = [row for row in range(rows) for _ in range(width)], self.model.device
        steering = steering.of(owners)
        state = self._first_state(steering, memory and [memory[row] for row in owners])
        ids = torch.tensor([self._start] * len(owners), device=device)
        searches = running = [Beams(width, self.end) for _ in range(rows)]
        for _ in range(most_tokens):
            scores = self._run(ids, steering, state)[:, -1].log_softmax(1).split(width)
            moves = list(map(Beams.advance, running, scores))
            kept = [
                (place * width + parent, token)
                for place, beams in enumerate(running)
                for parent, token in moves[place] * (not beams.is_done)
            ]
            if not kept:
                break
            parents, tokens = torch.tensor(kept, device=device).T
            if len(kept) < len(ids) or not self.sees_passage:
                steering, state = _select(steering, state, parents)
            else:  # a row's beams share the passage, whose keys and values are many to copy
                state["cache"].self_attention_cache.batch_select_indices(parents)
            ids, running = tokens[:, None], [beams for beams in running if not beams.is_done]
        return [beams.best() for beams in searches]

    def _first_state(self, steering: Steering, memory: Memory) -> dict[str, Any]:
        state = self._state(steering, memory)
        if self.sees_passage:
            state["cache"] = EncoderDecoderCache(state["cache"].self_attention_cache, self._project(memory))
        return state

    def _project(self, memory: Memory) -> Any:
        """The passages' keys and values for each row. They are costly, and a passage's drafts share them."""
        places = {own: place for place, own in enumerate(dict.fromkeys(memory))}  # by the tensor's identity
        state, device = self._state(Steering(), list(places)), self.model.device
        self._run(torch.tensor([self._start] * len(places), device=device), Steering(), state)
        cache = state["cache"].cross_attention_cache
        cache.batch_select_indices(torch.tensor([places[own] for own in memory], device=device))
        return cache

    def _state(self, steering: Steering, memory: Memory) -> dict[str, Any]:
        """The model's arguments besides the tokens. The prefix stands where earlier tokens would."""
        past = DynamicCache()
        for layer, (keys, values) in enumerate(() if steering.prefix is None else steering.prefix):
            past.update(keys, values, layer)
        if not self.sees_passage:
            return {"cache": past}
        states = pad_sequence(list(memory), batch_first=True).to(self.model.device)
        mask = torch.arange(states.shape[1]) < torch.tensor([len(own) for own in memory])[:, None]
        return {
            "cache": EncoderDecoderCache(past, DynamicCache()),
            "encoder_outputs": (states,),
            "attention_mask": mask.to(states.device),
        }

    def _run(self, ids: torch.Tensor, steering: Steering, state: dict[str, Any]) -> torch.Tensor:
        side = "decoder_" if self.sees_passage else ""
        inputs = {f"{side}input_ids": ids}
        if steering.shift is not None:
            inputs = {
                f"{side}inputs_embeds": self.model.get_input_embeddings()(ids) + steering.shift[:, None]
            }
        with torch.autocast("cuda", torch.bfloat16, enabled=ids.is_cuda):
            return self.model(**inputs, **state, use_cache=True).logits.float()


def _select(steering: Steering, state: dict[str, Any], rows: torch.Tensor) -> tuple[Steering, dict[str, Any]]:
    state["cache"].batch_select_indices(rows)  # the prefix is in it
    if "encoder_outputs" in state:
        states, mask = state["encoder_outputs"][0], state["attention_mask"]
        state = state | {"encoder_outputs": (states[rows],), "attention_mask": mask[rows]}
    return Steering(shift=None if steering.shift is None else steering.shift[rows]), state


def _shape_of(config: Any) -> Shape:
    if hasattr(config, "d_kv"):  # T5
        return Shape(config.num_decoder_layers, config.num_heads, config.d_kv, config.d_model)
    layers = config.decoder_layers if config.is_encoder_decoder else config.n_layer
    heads = config.decoder_attention_heads if config.is_encoder_decoder else config.n_head
    return Shape(layers, heads, config.hidden_size // heads, config.hidden_size)
