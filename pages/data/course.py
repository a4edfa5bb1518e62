"""The lessons, in order."""

import tomllib
from typing import Any, Literal, NamedTuple

from model.core.messages import ASSETS, TEXT_LANGUAGES, entry


class Lesson(NamedTuple):
    name: str
    """Names its module in pages/data/ and its text in assets/text/."""
    part: Literal["start", "input", "attention", "output", "beyond", "today"]
    bar: Literal["sentence", "switches", "none"] = "sentence"
    """How much of the shared bar it shows."""
    short: tuple[str, ...] = ()
    """If it is on the 20-minute path, the views that it shows there."""
    real_models: bool = False
    """Whether it uses the pretrained models that are on this computer."""
    full: bool = True
    """False for a page with no experiments or questions."""

    @property
    def path(self) -> str:
        return "" if self.name == "overview" else self.name


LESSONS = (
    Lesson("overview", "start", short=("diagram", "quiz")),
    Lesson("idea", "start", short=("wiring", "lookup", "real", "quiz")),
    Lesson("tokens", "input"),
    Lesson("embeddings", "input"),
    Lesson("positions", "input"),
    Lesson("attention", "attention", short=("steps", "mutual", "quiz")),
    Lesson("heads", "attention"),
    Lesson("scaling", "attention"),
    Lesson("masks", "attention"),
    Lesson("block", "output"),
    Lesson("decoding", "output", short=("steps", "pick", "quiz")),
    Lesson("training", "beyond", bar="none"),
    Lesson("why", "beyond", bar="none"),
    Lesson("pretrained", "beyond", bar="switches", real_models=True),
    Lesson("llm", "today", bar="switches", short=("write", "chat", "induction", "facts", "quiz"), real_models=True),
    Lesson("modern", "today", bar="switches", real_models=True),
    Lesson("labs", "today", bar="none", full=False),
)
EXAMPLES: dict[str, list[str]] = tomllib.loads((ASSETS / "examples.toml").read_text(encoding="utf-8"))
"""The sentences on offer, by language. A link with no sentence gets the first."""


def gives_a_file(action: str) -> bool:
    """Such an action is named like its file."""
    return action.endswith((".safetensors", ".ipynb", ".py", ".zip"))


def outline() -> dict[str, Any]:
    """What core/course.js holds."""
    return {
        "lessons": [lesson._asdict() | {"path": lesson.path} for lesson in LESSONS],
        "languages": {language: entry(language, "shell.language") for language in TEXT_LANGUAGES},
        "examples": EXAMPLES,
    }
