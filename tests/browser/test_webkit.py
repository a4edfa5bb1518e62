"""Every lesson in WebKitGTK, which shares Safari's engine. Playwright cannot drive that build, so WebDriver does."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from urllib.request import Request, urlopen

import pytest

from pages.ui.course import LESSONS
from tests import driver

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class WebKit:
    def __init__(self, address):
        self.address = address
        self.address += "/" + until(lambda: self.post("", capabilities={}))["sessionId"]
        self.post("/window/rect", **driver.LAPTOP)

    def post(self, path, **body):
        request = Request(self.address + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        with urlopen(request, timeout=driver.PATIENCE_MS / 1000) as reply:
            return json.load(reply)["value"]

    def evaluate(self, expression):
        return self.post("/execute/sync", script=f"return {expression}", args=[])

    def count(self, selector):
        return self.evaluate(f"document.querySelectorAll({json.dumps(selector)}).length")

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{ block: 'center' }})")
        self.post(f"/element/{self.post('/element', using='css selector', value=selector)[ELEMENT]}/click")

    def settle(self):
        until(lambda: self.evaluate(f"({driver.SETTLED})()"))
        assert self.count("[data-version]") == self.count(".stBidiComponent") > 0


def until(attempt):
    deadline = time.monotonic() + driver.PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := attempt():
                return found
        time.sleep(0.05)
    raise TimeoutError


@pytest.fixture(scope="module")
def webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs WebKitWebDriver and xvfb-run on PATH")
    port = driver.free_port()
    command = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", f"--port={port}"]
    software_only = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=software_only, start_new_session=True) as process:
        try:
            yield WebKit(f"http://127.0.0.1:{port}/session")
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_every_lesson_draws_and_marks_an_answer(webkit, server):
    for lesson in LESSONS:
        webkit.post("/url", url=f"{server.url}/{lesson.path}?lang=en")
        webkit.settle()
        webkit.click(".question .answer")
        assert until(lambda: webkit.count(".answer.right")) == 1, lesson.name
