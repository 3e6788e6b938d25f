"""The settings of the commonsense model. docs/research/commonsense.md explains each."""

from dataclasses import dataclass

from ...errors import QGenError
from ...models.hub import ENCODER, GENERATOR
from ...models.process import check_device

_POSITIVE = (
    "expression_size", "content_size", "prototypes", "variance", "prefix_length", "width",
    "adversarial_every", "triples_per_hop", "hub_size", "tuning_rate", "beams",
)  # fmt: skip
_NOT_NEGATIVE = (
    "hops", "events", "neighbours", "temperature", "free_bits", "information_weight", "mmd_weight",
    "reward_weight", "adversarial_after", "reader_epochs", "spread", "discriminator_pairs",
)  # fmt: skip
_CHOICES = {
    "mmd": ("independence", "printed"),
    "expression_prior": ("question", "answer"),
    "validation": ("posterior", "prior"),
}


@dataclass(frozen=True)
class Design:
    # Frozen models and knowledge
    encoder: str = ENCODER
    decoder: str = GENERATOR
    conceptnet: str | None = None
    comet: str | None = None
    cache: str | None = None
    hops: int = 2
    triples_per_hop: int = 16
    hub_size: int = 50
    events: int = 1
    # The ablations
    knowledge: bool = True
    disentangle: bool = True
    prefix: bool = True
    adversarial: bool = True
    latents: bool = True
    tuning_rate: float = 0.1
    # The networks
    width: int = 256
    prefix_length: int = 8
    expression_size: int = 16
    content_size: int = 16
    prototypes: int = 10
    variance: float = 0.5
    # The loss
    free_bits: float = 4.0
    information_weight: float = 1.0
    mmd: str = "independence"
    mmd_weight: float = 10.0
    # Adversarial training
    strong_reader: str = GENERATOR
    reader_epochs: int = 2
    gamma: float = 0.3
    reward_weight: float = 1.0
    adversarial_after: int = 0
    adversarial_every: int = 1
    # Prediction
    neighbours: int = 0
    spread: float = 1.0
    temperature: float = 0.0
    # Training
    cpu_bfloat16: bool = False
    device: str = "auto"
    seed: int = 0
    # Their defaults give the models of format 1, whose configs lack them.
    graph_text: bool = False
    expression_prior: str = "question"
    discriminator_pairs: int = 0
    validation: str = "posterior"
    beams: int = 1

    def __post_init__(self) -> None:
        check_device(self.device)
        for name in (*_POSITIVE, *_NOT_NEGATIVE):
            if (value := getattr(self, name)) < 0 or (not value and name in _POSITIVE):
                raise QGenError(
                    f"{name} must be {'above 0' if name in _POSITIVE else '0 or more'}, not {value}."
                )
        if not 0 <= self.gamma <= 1:
            raise QGenError(f"gamma must be from 0 to 1, not {self.gamma}.")
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise QGenError(f"Unknown {name} {value!r}: choose from {', '.join(choices)}.")
        if self.beams > 1 and self.temperature:
            raise QGenError("Beam search does not sample: set beams to 1, or temperature to 0.")
        if self.mmd == "printed" and self.expression_size != self.content_size:
            raise QGenError(
                "The printed mmd compares the latents: give expression_size and content_size one value."
            )
        if self.has_graph and not (self.conceptnet or self.comet):
            raise QGenError("knowledge is true, so name a conceptnet index or a comet checkpoint.")
        if not (self.latents or self.prefix):
            raise QGenError(
                "latents and prefix cannot both be false. For plain fine-tuning, use configs/cpu.cfg."
            )

    @property
    def has_graph(self) -> bool:
        """Plain prefix tuning has none."""
        return self.knowledge and self.latents
