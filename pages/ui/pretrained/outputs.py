"""The three kinds of output, with whatever real examples are at hand."""

from typing import Any

from .. import params
from ..bar import EXAMPLES
from ..run import Run, bar_switches, translator
from ..view import figure
from .runs import RealRun, continuation_of, reading_of


def _example(run: RealRun) -> dict[str, dict[str, Any]]:
    reading, spec = reading_of(run), run.local.spec
    answer, shown = reading.answer, {"model": spec.key, "given": run.given if spec.reads == "text" else ""}
    if answer.per_token:
        return {"token": shown | {"given": reading.source.labels[1:-1], "result": answer.per_token[1:-1]}}
    if spec.reads == "picture":
        return {"whole": shown | {"result": answer.guesses[0].label}}
    written = answer.written or (continuation_of(run) if params.flag("write", False) else None)
    return {"sequence": shown | {"result": written.text + ("" if written.finished else " …")}} if written else {}


def outputs_figure(run: RealRun | None, ready: list[str]) -> None:
    """A decoder writes on only when asked, since each token is another pass."""
    sentence = EXAMPLES["en"][0]
    translation = Run(translator().read(sentence), bar_switches()).translation
    own = {"sequence": {"model": "translator", "given": sentence, "result": translation.text}}
    real = _example(run) if run else {}
    figure(
        "pretrained/outputs", "pretrained.outputs", examples=own | real, ready=ready, can_write=bool(run and not real)
    )
