"""Runs a model of the `transformers` library for its attention weights, and leaves it as it was."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import torch

from ..language import LabError
from ..sibling import tokens
from .sheets import Sheet, ahead, stacked

_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_NAMES = {"<s>": "start", "</s>": "end", "<|endoftext|>": "end"}


def labels_of(tokenizer: Any, ids: Sequence[int], unknown: Sequence[str] = ()) -> list[str]:
    """In the app's style, where a token that holds part of a character shows all of it.

    `unknown` is the text under each token, for those that the vocabulary lacks.
    """
    special, spelt = set(tokenizer.all_special_ids), tokenizer.convert_ids_to_tokens(list(ids))
    decoder = getattr(getattr(tokenizer, "backend_tokenizer", None), "decoder", None)
    # ByT5 has no decoder to ask, and names each byte by the character of that number.
    byte_level, plain_bytes = "ByteLevel" in repr(decoder), type(tokenizer).__name__.startswith("ByT5")

    def piece(at: int) -> str | bytes:
        """A whole label, or the bytes that it spells."""
        if (token := spelt[at]) is None:  # A model may have more outputs than tokens.
            return f"⟨{ids[at]}⟩"
        if ids[at] == tokenizer.unk_token_id and unknown and unknown[at].strip() not in ("", token):
            return f"{unknown[at].strip()}⟨unk⟩"
        if ids[at] in special:
            return f"⟨{_NAMES.get(token, token.strip('<|>[]'))}⟩"
        if byte := _BYTE.fullmatch(token):
            return bytes.fromhex(byte[1])
        if byte_level and set(token) <= tokens.BYTE_OF.keys():
            return bytes(tokens.BYTE_OF[character] for character in token)
        return token.encode("latin-1") if plain_bytes else token.replace("▁", " ").encode()

    labels: list[Any] = []
    for are_bytes, run in groupby(map(piece, range(len(ids))), lambda piece: isinstance(piece, bytes)):
        pieces: list[Any] = list(run)
        labels += tokens.byte_labels(pieces) if are_bytes else pieces
    return labels


@contextmanager
def _giving_weights(model: Any) -> Iterator[None]:
    """Dropout would change the weights, and the fast attention kernels never work them out."""
    training = [module for module in model.modules() if module.training]
    kernel = getattr(model.config, "_attn_implementation", "eager")
    switching = kernel != "eager" and hasattr(model, "set_attn_implementation")
    # T5's two halves have configurations of their own.
    parts = [part for part in model.modules() if hasattr(part, "set_attn_implementation")] if switching else []
    kernels = [part.config._attn_implementation for part in parts]
    try:
        for module in training:
            module.training = False
        for part in parts:
            part.set_attn_implementation("eager")
        with torch.no_grad():
            yield
    finally:
        for module in training:
            module.training = True
        for part, kernel in zip(parts, kernels, strict=True):
            part.set_attn_implementation(kernel)


def _usable(model: Any, ids: list[int], limit: int | None) -> None:
    if not ids:
        raise LabError("labs.errors.empty")
    if limit and 0 < limit < len(ids):
        raise LabError("labs.errors.too_long", count=len(ids), limit=limit)
    if max(ids) >= (size := model.get_input_embeddings().weight.size(0)):
        raise LabError("labs.errors.wrong_tokenizer", id=max(ids), size=size)


def _limit(model: Any) -> int | None:
    limit = getattr(model.config, "max_position_embeddings", None)
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    skipped = getattr(table, "padding_idx", None)  # RoBERTa's positions start after its padding id.
    return limit if limit is None or skipped is None else limit - skipped - 1


def _decoder_ids(model: Any, tokenizer: Any, inputs: dict[str, Any], target: str | None) -> list[int]:
    """Its start token, and then the target, or what the model itself writes."""
    if target is None:
        if not model.can_generate():
            raise LabError("labs.errors.no_target")
        most = min(2 * inputs["input_ids"].size(1) + 16, (_limit(model) or 1024) - 1)
        return model.generate(**inputs, do_sample=False, num_beams=1, max_length=most)[0].tolist()
    ids = tokenizer(text_target=target, verbose=False)["input_ids"]
    _usable(model, ids, _limit(model))
    # Where there is no start token, as in mBART, the target's last token moves to the front.
    start = getattr(model.config, "decoder_start_token_id", None)
    return [ids[-1] if start is None else start, *ids]


def sheets_of(model: Any, tokenizer: Any, text: str, target: str | None) -> list[Sheet]:
    """`target` is the decoder's text, or for a model of one stack the second of a pair of sentences."""
    if not callable(tokenizer) or not hasattr(tokenizer, "convert_ids_to_tokens"):
        raise LabError("labs.errors.no_tokenizer")
    if getattr(model, "main_input_name", "input_ids") != "input_ids":
        raise LabError("labs.errors.not_text_model")
    both, fast = getattr(model.config, "is_encoder_decoder", False), getattr(tokenizer, "is_fast", False)
    pair = None if both else target
    encoded = tokenizer(text, pair, verbose=False, **({"return_offsets_mapping": True} if fast else {}))
    ids = encoded["input_ids"]
    _usable(model, ids, _limit(model))
    spans = zip(encoded.sequence_ids(), encoded["offset_mapping"], strict=True) if fast else ()
    source = labels_of(
        tokenizer, ids, [(pair if which and pair else text)[start:stop] for which, (start, stop) in spans]
    )
    wanted = ["input_ids", *["token_type_ids"] * (pair is not None and hasattr(model.config, "type_vocab_size"))]
    inputs = {name: torch.tensor([encoded[name]], device=model.device) for name in wanted if name in encoded}
    inputs["attention_mask"] = torch.ones_like(inputs["input_ids"])

    with _giving_weights(model):
        if not both:
            # The base model has all of the attention, and spares the product with the whole vocabulary.
            weights = stacked(
                getattr(model.base_model(**inputs, output_attentions=True, return_dict=True), "attentions", None)
            )
            causal = len(ids) > 1 and not weights[:, :, 0, 1:].any()
            return [
                Sheet(
                    "decoder" if causal or (len(ids) == 1 and model.can_generate()) else "encoder",
                    weights,
                    source,
                    source,
                )
            ]
        written = _decoder_ids(model, tokenizer, inputs, target)
        read = torch.tensor([written[:-1]], device=model.device)
        output = model(**inputs, decoder_input_ids=read, output_attentions=True, return_dict=True)
    labels = labels_of(tokenizer, written)
    return [
        Sheet("encoder", stacked(output.encoder_attentions), source, source),
        Sheet("decoder", stacked(output.decoder_attentions), labels[:-1], labels[:-1]),
        Sheet("cross", stacked(output.cross_attentions), ahead(labels[1:]), source),
    ]
