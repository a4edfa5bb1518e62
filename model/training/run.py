"""One training run: its model and optimisers, its steps, and the file that lets it resume."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.utils.data import DataLoader

from ..core.files import write_bytes
from ..core.messages import InputError
from ..core.tokenizer import Tokenizer
from ..core.transformer import Config, Transformer
from ..core.translator import Translator
from .augment import Augmenter
from .batches import Batches
from .corpus import Corpus
from .dropout import use_byte_dropout
from .muon import Muon
from .objective import Objective
from .scales import VECTOR_RATE, apply_scales, scale
from .settings import Settings, option

STATE_FILE = "training-state.safetensors"
_SHAPE = ("d_model", "heads", "encoder_layers", "decoder_layers", "d_ff")
_UNSCALED = {"token_scale": 1.0, "output_scale": 1.0}
"""What a saved run was begun with, if it does not say."""
_WARM_UP_SHARE = 0.025
_DECAY_SHARE = 0.7


class Run:
    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer,
        settings: Settings,
        device: torch.device,
        compiled: bool = False,
        only: str = "",
    ) -> None:
        """The corpus's pairs are normalised, and each fits a row of a batch."""
        self.settings, self.device, self.step = settings, device, 0
        drawn_from = json.dumps([*corpus.main, *corpus.more, *corpus.words])
        self.identity = asdict(settings) | {"pairs": hashlib.sha256(drawn_from.encode()).hexdigest()[:12]}
        self.batches = Batches(Augmenter(corpus), tokenizer, settings)
        config = Config(
            tokenizer.vocab_size,
            settings.d_model,
            settings.heads,
            settings.encoder_layers,
            settings.decoder_layers,
            settings.d_ff,
            settings.dropout,
        )
        self.model = Transformer(config, settings.seed).to(device)
        apply_scales(self.model, settings)
        if only:
            _freeze_all_but(self.model, only)
            self.identity["only"] = only
        if device.type == "cpu":
            use_byte_dropout(self.model)
        self.translator = Translator(self.model, tokenizer)
        self.objective = Objective(self.model, settings.consistency, compiled)
        self.optimisers = self._optimisers()

    def _optimisers(self) -> list[torch.optim.Optimizer]:
        settings, weights = self.settings, dict(self.model.named_parameters())
        embedding, tokens = weights.pop("embedding.weight"), scale("embedding.weight", settings)
        matrices = [
            (weight, scale(name, settings))
            for name, weight in weights.items()
            if weight.dim() == 2 and weight.requires_grad
        ]
        vectors = [weight for weight in weights.values() if weight.dim() == 1]
        others = [
            {"params": [embedding], "rate": tokens, "weight_decay": settings.weight_decay / tokens},
            {"params": vectors, "rate": VECTOR_RATE, "weight_decay": 0.0},
        ]
        return [
            Muon(matrices, settings.learning_rate, settings.weight_decay),
            torch.optim.AdamW(others, settings.learning_rate, betas=(0.9, 0.98), fused=True),
        ]

    def start_from(self, trained: Transformer) -> None:
        """Take a trained model's weights in place of random ones."""
        shape = {name: getattr(trained.config, name) for name in _SHAPE}
        if others := [f"{option(name)} {size}" for name, size in shape.items() if getattr(self.settings, name) != size]:
            raise InputError("errors.other_shape", settings=" ".join(others))
        self.model.load_state_dict(trained.state_dict())
        self.identity["start"] = hashlib.sha256(trained.embedding.weight.detach().numpy().tobytes()).hexdigest()[:12]

    def steps(self) -> Iterator[Tensor]:
        """Train to the end, yielding each step's loss. Between steps the run may be saved, or its translator used."""
        for batch in self._remaining_batches():
            torch.manual_seed(self.settings.seed * self.settings.steps + self.step)
            rate = self.settings.learning_rate * schedule((self.step + 0.5) / self.settings.steps)
            for group in (group for optimiser in self.optimisers for group in optimiser.param_groups):
                group["lr"] = rate * group.get("rate", 1.0)
            self.model.train()
            loss = self._update(batch.to(self.device, non_blocking=True))
            self.model.eval()
            self.step += 1
            yield loss

    def _remaining_batches(self) -> Iterable[Tensor]:
        """A GPU uses up batches faster than one core makes them, so there the other cores make them."""
        steps, on_gpu = range(self.step, self.settings.steps), self.device.type == "cuda"
        workers = (os.process_cpu_count() or 1) - 1 if on_gpu else 0
        return DataLoader(self.batches, None, sampler=steps, num_workers=workers, pin_memory=on_gpu)

    def _update(self, batch: Tensor) -> Tensor:
        self.model.zero_grad()
        loss = self.objective(batch, sampled=not self.settings.is_finishing(self.step))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for optimiser in self.optimisers:
            optimiser.step()
        return loss.detach()

    def save(self, folder: Path) -> None:
        """The translator so far, and beside it all that `resume` needs."""
        tensors = {f"model/{name}": weight for name, weight in self.model.state_dict().items()}
        if not all(weight.isfinite().all() for weight in tensors.values()):
            raise InputError("errors.diverged", step=self.step)
        for number, optimiser in enumerate(self.optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{number}/{index}/{name}": tensor for name, tensor in state.items()}
        about = {"step": str(self.step), "identity": json.dumps(self.identity)}
        self.translator.save(folder)
        write_bytes(folder / STATE_FILE, safetensors.torch.save(tensors, about))

    def resume(self, folder: Path) -> None:
        path = folder / STATE_FILE
        try:
            with safe_open(path, "pt") as file:
                about = file.metadata()
            identity, step = _UNSCALED | json.loads(about["identity"]), int(about["step"])
            changed = [name for name in self.identity | identity if identity.get(name) != self.identity.get(name)]
            if not changed:
                self._restore(safetensors.torch.load_file(path), step)
        except (SafetensorError, OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise InputError("errors.damaged_run", file=path) from error
        if "start" in changed:
            raise InputError("errors.other_start", folder=folder)
        if "only" in changed:
            raise InputError("errors.other_part", folder=folder)
        if "pairs" in changed:
            raise InputError("errors.other_pairs", folder=folder)
        if changed:
            was = " ".join(f"{option(name)} {identity[name]}" for name in changed)
            raise InputError("errors.other_settings", folder=folder, settings=was)

    def _restore(self, tensors: dict[str, Tensor], step: int) -> None:
        self.model.load_state_dict({name: tensors.pop(f"model/{name}") for name in self.model.state_dict()})
        for key, tensor in tensors.items():
            number, index, name = key.split("/")
            optimiser = self.optimisers[int(number)]
            parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
            optimiser.state[parameters[int(index)]][name] = tensor.to(self.device, copy=True)
        self.step = step


def _freeze_all_but(model: Transformer, part: str) -> None:
    matrices = [
        weight
        for name, weight in model.named_parameters()
        if name.startswith(f"{part}.") and weight.dim() == 2 and weight is not model.embedding.weight
    ]
    if not matrices:
        raise InputError("errors.no_part", part=part)
    model.requires_grad_(False)
    for matrix in matrices:
        matrix.requires_grad_()


def schedule(progress: float) -> float:
    """The share of the peak learning rate: up quickly, level, then straight down to 0."""
    return min(progress / _WARM_UP_SHARE, 1.0, (1 - progress) / _DECAY_SHARE)
