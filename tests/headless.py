"""Runs a lesson under Streamlit's AppTest, and reads back what it handed to its views."""

import html
import json
import math
import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).resolve().parent.parent
INPUTS = json.loads((ROOT / "tests" / "inputs.json").read_text(encoding="utf-8"))
MANGLED = ["", "-1", "999999999999", "1e400", "nan", "0.5", "0", "1,,x", "<b>", "__proto__", "٣", "9" * 5000]


def setting_names(lesson):
    """The URL parameters that a lesson's script and views read."""
    files = [
        ROOT / "pages" / f"{lesson}.py",
        *ROOT.glob(f"pages/ui/{lesson}*.py"),
        *ROOT.glob(f"assets/views/{lesson}/*.js"),
    ]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    read = re.findall(r'(?:params\.\w+\(|view\.(?:read|option|flag|number|index)\(|\bname: )"(\w+)"', source)
    return sorted({*read, "off", "tried", "guess", "step"} - {"text", "lang", "present"})


def unpack(payload):
    start = 4 + int.from_bytes(payload[:4], "little")

    def revive(value):
        if "$tensor" not in value:
            return value
        array = np.frombuffer(payload, value["$tensor"], math.prod(value["shape"]), start + value["offset"])
        return torch.tensor(array).reshape(value["shape"])

    return json.loads(payload[4:start], object_hook=revive)


class Shown:
    """`shown["heads.grid"]` is the data of the view with that key. A phrase is a list: [key, values]."""

    def __init__(self, app):
        assert not app.exception, "the traceback is in the captured output"
        self.app = app
        payloads = [unpack(element.proto.bytes) for element in app.get("bidi_component")]
        self.views = {payload["key"]: payload["data"] for payload in payloads}

    def __getitem__(self, key):
        return self.views[key]

    @property
    def translation(self):
        markup = next(element.proto.body for element in self.app.get("html") if 'role="' in element.proto.body)
        return html.unescape(re.sub(r"<[^>]+>", "", markup))


def show(lesson, /, **params):
    """The lesson as a link with these parameters opens it."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params.update(
        {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in params.items()}
    )
    # The server turns Streamlit's scan of pages/ off through st.App, which AppTest does not use.
    # AppTest would also search every installed package for components, each time.
    with (
        patch.object(PagesManager, "is_pages_directory_enabled", False),
        patch.object(BidiComponentManager, "discover_and_register_components"),
    ):
        return Shown(app.switch_page(f"pages/{lesson}.py").run())


def sentence_of(translator, tokens, words=("the", "old", "man", "and", "his", "dog", "went", "to", "a", "house")):
    """An English text of exactly this many tokens."""
    text = " ".join(words[index % len(words)] for index in range(tokens))
    assert len(translator.tokenizer.encode(text)) == tokens
    return text
