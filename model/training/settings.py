"""Everything that decides what a training run produces."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from ..core.messages import InputError

_FINISH_SHARE = 0.15


def _setting(default: float, meaning: str, least: float = 1, most: float = math.inf) -> Any:
    return field(default=default, metadata={"meaning": meaning, "least": least, "most": most})


@dataclass(frozen=True)
class Settings:
    seed: int = _setting(0, "decides the first weights, the batches and the dropout", 0, 2**31)
    steps: int = _setting(6400, "updates of the weights")
    rows: int = _setting(40, "rows in a batch; a row holds about 10 sentence pairs", most=4096)
    vocab_size: int = _setting(12_000, "tokens to merge up to; every common character is kept regardless", most=100_000)
    d_model: int = _setting(256, "width of a token's vector", 2, 4096)
    heads: int = _setting(4, "attention heads in a layer")
    encoder_layers: int = _setting(6, "layers in the encoder", most=48)
    decoder_layers: int = _setting(2, "layers in the decoder", most=48)
    d_ff: int = _setting(768, "width of the feed-forward layers", most=16_384)
    dropout: float = _setting(0.0, "share of each sublayer's output that is dropped", 0, 0.9)
    consistency: float = _setting(0.0, "weight of the loss for differing between two draws of dropout", 0, 100)
    learning_rate: float = _setting(2e-3, "the peak, for Muon and AdamW alike", 0, 1)
    weight_decay: float = _setting(0.15, "pull of the matrices towards zero", 0, 1)
    token_scale: float = _setting(0.15, "size of the token vectors, where 1 is usual", 0.01, 10)
    output_scale: float = _setting(0.5, "size of each sublayer's last matrix, where 1 is usual", 0.01, 10)
    bpe_dropout: float = _setting(0.02, "share of the source's tokens that are split in two", 0, 1)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, least, most = getattr(self, setting.name), setting.metadata["least"], setting.metadata["most"]
            if not least <= value <= most:
                raise InputError("errors.bad_setting", name=option(setting.name), value=value, least=least, most=most)
        if self.d_model % self.heads or self.d_model % 2:
            raise InputError("errors.bad_width", d_model=self.d_model, heads=self.heads)

    def is_finishing(self, step: int) -> bool:
        """The last steps lean towards the main pairs, and score every token of the vocabulary."""
        return step >= (1 - _FINISH_SHARE) * self.steps


SHIPPED_START = Settings(token_scale=0.1)
"""These give the first weights of the shipped model."""


def option(name: str) -> str:
    """A setting as the command line spells it."""
    return "--" + name.replace("_", "-")
