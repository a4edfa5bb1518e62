"""SmolLM2's published weights, in our own decoder. Nothing here imports `transformers`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..core.half import HalfLinear, has_half_kernel
from ..core.language_model import LanguageConfig, LanguageModel
from ..core.tap import ALL_ON, Edit, Switches, Tap, Trace
from .catalogue import WEIGHTS
from .store import Local
from .tokens import speller

_PUBLISHED_NAMES = {
    "embedding": "embed_tokens",
    "to_logits": "embed_tokens",
    "decoder": "layers",
    "before_self": "input_layernorm",
    "self_attention": "self_attn",
    "before_feed": "post_attention_layernorm",
    "feed_forward": "mlp",
    "last_norm": "norm",
    "gain": "weight",
} | {f"w_{name}": f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")}


def published_name(name: str) -> str:
    return ".".join(["model", *(_PUBLISHED_NAMES.get(part, part) for part in name.split("."))])


class LanguageNetwork:
    """A published language model in memory. It holds nothing about a run."""

    def __init__(self, local: Local) -> None:
        self.local, self.spec = local, local.spec
        try:
            settings = json.loads((local.folder / "config.json").read_text(encoding="utf-8"))
            self.model, self.end = _load(local, _config(settings)), int(settings["eos_token_id"])
            self.speller = speller(local)
        except Exception as error:  # Damage shows as any error of json, safetensors or torch.
            raise local.damaged() from error
        self.config = self.model.config
        self.sites = {"decoder": self.config.sites()}

    def tap(self, switches: Switches, edit: Edit | None = None) -> Tap:
        """Heads that this model does not have are ignored."""
        own = frozenset(head for head in switches.heads_off if head.number < self.config.heads)
        return Tap(replace(switches, heads_off=own), edit=edit)

    def next_logits(self, tap: Tap, ids: Tensor) -> Tensor:
        return self.model(ids, tap)[0]

    def watch(self, ids: Sequence[int], switches: Switches, *endings: str) -> tuple[Tensor, Trace]:
        """The last vector of each token, and those tensors on the way whose names have one of these endings."""
        kept: dict[str, Tensor] = {}

        def keep(name: str, tensor: Tensor) -> Tensor:
            return kept.setdefault(name, tensor) if name.endswith(endings) else tensor

        return self.model.decode(torch.tensor([ids]), self.tap(switches, keep))[0], kept

    def attention(self, ids: Sequence[int], switches: Switches) -> Tensor:
        """(layers, heads, queries, keys)"""
        return torch.cat(list(self.watch(ids, switches, ".weights")[1].values()))

    def losses(self, ids: Sequence[int], switches: Switches = ALL_ON) -> Tensor:
        """−ln of the chance that it gave each token but the first."""
        logits = self.model.to_logits(self.watch(ids, switches)[0][:-1])
        return cross_entropy(logits, torch.tensor(ids[1:]), reduction="none")


def _config(settings: dict[str, Any]) -> LanguageConfig:
    if settings["model_type"] != "llama" or not settings["tie_word_embeddings"]:
        raise ValueError("another architecture")
    sizes = "vocab_size hidden_size num_attention_heads num_key_value_heads num_hidden_layers intermediate_size"
    base = settings.get("rope_parameters", settings)["rope_theta"]
    return LanguageConfig(*(settings[name] for name in sizes.split()), base, settings["rms_norm_eps"])  # type: ignore[call-arg]


def _load(local: Local, config: LanguageConfig) -> LanguageModel:
    """A matrix at a time, so that there are never two whole copies in memory."""
    with torch.device("meta"):
        model = LanguageModel(config)
    with safe_open(local.folder / WEIGHTS, "pt") as file:
        for name, expected in model.state_dict().items():
            weight, (part, _, attribute) = file.get_tensor(published_name(name)), name.rpartition(".")
            if weight.shape != expected.shape:
                raise ValueError(name)
            if isinstance(module := model.get_submodule(part), nn.Linear) and _fits_half(weight):
                model.set_submodule(part, HalfLinear(weight))
            else:  # Rows of the embedding are only looked up, so it can stay as narrow as it was published.
                kind = weight.dtype if part == "embedding" else torch.float32
                setattr(module, attribute, nn.Parameter(weight.to(kind, copy=True)))
    return model.eval().requires_grad_(False)


def _fits_half(weight: Tensor) -> bool:
    """Whether float16 holds these numbers to within 3e-8, as it does bfloat16, and this processor gains by it."""
    largest = torch.finfo(torch.float16).max
    return has_half_kernel() and weight.dtype == torch.bfloat16 and float(weight.abs().max()) < largest
