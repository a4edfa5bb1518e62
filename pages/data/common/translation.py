"""The translation in the bar, which is the first section of every lesson on the learner's sentence."""

from difflib import SequenceMatcher
from typing import Any, NamedTuple

import regex

from model.core.messages import InputError
from model.core.tokenizer import FIRST_BYTE
from model.core.translator import Output, Translation

from .run import NoSentence, Run, SentenceSettings, translator
from .view import View, problem

WORD_OR_CHARACTER = regex.compile(r"[\p{Latin}\d']+|\X")


class Piece(NamedTuple):
    text: str
    marked: bool


def translation(settings: SentenceSettings) -> View:
    try:
        data = _results(settings.run)
    except NoSentence as stop:
        assert isinstance(stop.__cause__, InputError)
        data = {"problem": problem(stop.__cause__)}
    return View("lesson/translation", "shell.translation", data, within="shell.bar")


def _results(run: Run) -> dict[str, Any]:
    normal, altered = (_doubts(run.target), None) if run == run.normal else _differences(run.target, run.translation)
    notices = list(run.sentence.notices)
    if not (run.translation.finished and run.target.finished):
        notices.append("unfinished")
    if run.switches.parts_off() == ["mask"]:
        notices.append("mask")
    return {
        "source": run.sentence.language,
        "target": run.sentence.target_language,
        "normal": normal,
        "altered": altered,
        "same": run.target.text == run.translation.text,
        "unsure": run.target.unsure,
        "parts_off": run.switches.parts_off(),
        "heads_off": len(run.switches.heads_off),
        "notices": notices,
    }


def _doubts(written: Translation) -> list[Piece]:
    return [
        Piece(text, any(first <= position < stop for position in written.doubtful))
        for text, first, stop in translator().tokenizer.groups(written.ids, space=" ")
        if written.ids[first] >= FIRST_BYTE
    ]


def _differences(normal: Translation, altered: Output) -> tuple[list[Piece], list[Piece]]:
    before, after = WORD_OR_CHARACTER.findall(normal.text), WORD_OR_CHARACTER.findall(altered.text)
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return (
        [Piece("".join(before[start:stop]), change != "equal") for change, start, stop, _, _ in changes],
        [Piece("".join(after[start:stop]), change != "equal") for change, _, _, start, stop in changes],
    )
