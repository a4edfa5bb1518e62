"""The lessons, in order."""

from typing import Literal, NamedTuple


class Lesson(NamedTuple):
    name: str
    """Names its script in pages/ and its text in assets/text/."""
    part: Literal["start", "input", "attention", "output", "beyond"]
    bar: Literal["sentence", "switches", "none"] = "sentence"
    """How much of the shared bar it shows."""

    @property
    def path(self) -> str:
        return "" if self.name == "overview" else self.name


LESSONS = (
    Lesson("overview", "start"),
    Lesson("tokens", "input"),
    Lesson("embeddings", "input"),
    Lesson("positions", "input"),
    Lesson("attention", "attention"),
    Lesson("heads", "attention"),
    Lesson("scaling", "attention"),
    Lesson("masks", "attention"),
    Lesson("block", "output"),
    Lesson("decoding", "output"),
    Lesson("training", "beyond", bar="none"),
    Lesson("why", "beyond", bar="none"),
    Lesson("pretrained", "beyond", bar="switches"),
)
