"""Writing an output one token at a time."""

from typing import NamedTuple

import torch
from torch import Tensor

from .tap import ALL_ON, Edit, Switches, Tap
from .transformer import PAD, Transformer


class Stepper:
    """Scores the next token of a growing batch of outputs, redoing no work that the causal mask makes reusable."""

    def __init__(self, model: Transformer, source: Tensor, switches: Switches = ALL_ON) -> None:
        self.model, self.source = model, source
        self.memory = model.encode(source, Tap(switches))
        self.tap = Tap(switches, edit=self._extend)
        self.kept: dict[str, Tensor] = {}
        self.done = 0
        last = f"decoder.{model.config.decoder_layers - 1}.self"
        self.newest_only = () if switches.mask else (f"{last}.input", f"{last}.added")

    def _extend(self, name: str, tensor: Tensor) -> Tensor:
        """The key-value cache is an edit: put the kept keys or values in front of the new ones."""
        if name in self.newest_only:  # No layer reads the last one's output, so its other queries would be wasted.
            return tensor[:, -1:]
        if not name.endswith((".k", ".v")):
            return tensor
        if (kept := self.kept.get(name)) is not None:
            tensor = torch.cat([kept, tensor], dim=2) if tensor.size(2) else kept
        self.kept[name] = tensor
        return tensor

    def next_logits(self, target: Tensor) -> Tensor:
        """(batch, vocabulary) scores for what follows `target`, which extends the target of the last call."""
        if not self.tap.switches.mask:
            # Earlier positions see each new token, so their keys and values change.
            self.kept, self.done = {name: kept for name, kept in self.kept.items() if ".cross." in name}, 0
        unread_memory = self.memory[:, :0] if self.kept else self.memory
        x = self.model.decode(target, unread_memory, self.source, self.tap, self.done)
        self.done = target.size(1)
        return self.model.logits(x[:, -1])

    def keep_rows(self, rows: Tensor) -> None:
        """Go on with these rows of the batch only; a row may be named twice, as in beam search."""
        self.source, self.memory = self.source[rows], self.memory[rows]
        self.kept = {name: kept[rows] for name, kept in self.kept.items()}


class EditedStepper(Stepper):
    """Runs the whole target again at each step, so that an edit meets the same tensors as in a trace."""

    def __init__(self, model: Transformer, source: Tensor, switches: Switches, edit: Edit) -> None:
        self.model, self.source, self.kept = model, source, {}
        self.tap = Tap(switches, edit=edit)
        self.memory = model.encode(source, self.tap)

    def next_logits(self, target: Tensor) -> Tensor:
        logits = self.model.logits(self.model.decode(target, self.memory, self.source, self.tap), self.tap)
        return logits[:, -1].clone()  # The edit may have returned a tensor of its own, and callers write to this one.


class Choices(NamedTuple):
    ids: list[int]
    log_probabilities: list[float]


@torch.inference_mode()
def greedy(
    model: Transformer,
    source: Tensor,
    start: Tensor,
    end: int,
    limit: int,
    switches: Switches = ALL_ON,
    edit: Edit | None = None,
) -> list[Choices]:
    """Extend each row of `start` with its likeliest next token until `end` (included) or `limit` tokens."""
    stepper = Stepper(model, source, switches) if edit is None else EditedStepper(model, source, switches, edit)
    target = start
    outputs = [Choices([], []) for _ in source]
    unfinished = outputs
    for _ in range(limit):
        logits = stepper.next_logits(target)
        logits[:, PAD] = -torch.inf
        best, chosen = logits.log_softmax(dim=-1).max(dim=-1, keepdim=True)
        target = torch.cat([target, chosen], dim=1)
        for output, (token,), (log_probability,) in zip(unfinished, chosen.tolist(), best.tolist(), strict=True):
            output.ids.append(token)
            output.log_probabilities.append(log_probability)
        rows = [row for row, output in enumerate(unfinished) if output.ids[-1] != end]
        if not rows:
            break
        if len(rows) < len(unfinished):
            index = torch.tensor(rows, device=source.device)
            stepper.keep_rows(index)
            target, unfinished = target[index], [unfinished[row] for row in rows]
    return outputs
