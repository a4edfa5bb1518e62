"""Who can reach the app, what it reaches, and that it works once installed."""

import ast
import json
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from urllib.error import HTTPError

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import launcher
from pages.ui.drafts import MOST_BYTES
from tests import driver
from tests.socket_client import learner_at

# Loaded before anything else in the server: notes and blocks each attempt to reach beyond this machine.
GUARD = """
import sys

def guard(event, arguments):
    host = {"socket.connect": lambda: arguments[1][0], "socket.getaddrinfo": lambda: arguments[0]}.get(event)
    if host and host() not in ("127.0.0.1", "localhost"):
        print("REACHED OUT", host(), flush=True)
        raise OSError("blocked")

sys.addaudithook(guard)
"""


def listening_on(server):
    connections = psutil.Process(server.process.pid).net_connections()
    return {connection.laddr.ip for connection in connections if connection.status == "LISTEN"}


def test_by_default_it_listens_on_loopback_and_reaches_nobody_from_any_folder(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(GUARD)
    with driver.serve(env={"PYTHONPATH": str(tmp_path)}, cwd=tmp_path) as server:
        assert listening_on(server) == {"127.0.0.1"}
        with learner_at(server.url) as learner:
            assert not learner.open("heads").session.config.gather_usage_stats
        with pytest.raises(InvalidStatus):
            connect(f"{server.url.replace('http', 'ws')}/_stcore/stream", origin="http://elsewhere.example")
        assert "REACHED OUT" not in server.log.read_text()


@pytest.fixture
def launch(monkeypatch):
    """Runs the command up to the point where it would start Streamlit, and returns Streamlit's arguments."""

    def run(*arguments):
        started = []
        monkeypatch.setattr("streamlit.web.cli.main", lambda given, **_: started.extend(given))
        monkeypatch.setattr(sys, "argv", ["glassformer", *arguments])
        monkeypatch.setenv("GLASSFORMER_CLASSROOM", "")
        launcher.main()
        return started

    return run


def test_only_classroom_mode_listens_beyond_loopback_and_it_shows_where(launch, capsys):
    assert "--server.address=127.0.0.1" in launch("--port", "9000")
    assert {"--server.address=0.0.0.0", "--server.port=8501"} <= set(
        launch("--classroom", "--address", "teacher.local")
    )
    shown = capsys.readouterr().out
    assert "http://teacher.local:8501" in shown and "█" in shown


@pytest.mark.parametrize("arguments", [["--port", "0"], ["--port", "http"], ["--port", "70000"], ["--address", "x"]])
def test_bad_options_get_a_message(launch, capsys, arguments):
    with pytest.raises(SystemExit):
        launch(*arguments)
    assert "glassformer: error:" in capsys.readouterr().err


def test_the_wheel_holds_one_package_whose_command_runs_from_any_folder(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        driver.ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", "runs", "build", "*cache*", "*.egg-info")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source],
        check=True,
        capture_output=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {"glassformer"}
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", site, wheel], check=True
    )
    shutil.rmtree(source)

    port, installed = driver.free_port(), {"PYTHONPATH": str(site)}
    command = [next(site.glob("bin/glassformer*")), f"--port={port}", "--no-browser"]
    with driver.serve(command, port, env=installed, cwd=tmp_path) as server, learner_at(server.url) as learner:
        assert listening_on(server) == {"127.0.0.1"}
        shown = learner.open("heads", text="I like tea.")
        assert not shown.errors and not shown.session.config.gather_usage_stats
        assert "heads" in json.load(urllib.request.urlopen(f"{server.url}/glass/text/zh.json"))
        assert b"export" in urllib.request.urlopen(f"{server.url}/glass/views/core/mount.js").read()

    notebook = "from glassformer.model import Translator; import sys; assert 'streamlit' not in sys.modules\n"
    notebook += "print(ascii(Translator.load().translate('I like tea.').text))"
    printed = subprocess.run(
        [sys.executable, "-c", notebook], env=os.environ | installed, cwd=tmp_path, capture_output=True, check=True
    )
    assert ast.literal_eval(printed.stdout.decode()) in shown.translation


def test_a_draft_has_a_limit_and_no_other_site_may_send_one():
    def status(method, body=b"", **headers):
        try:
            reply = urllib.request.urlopen(urllib.request.Request(address, body, headers, method=method))
        except HTTPError as refusal:
            reply = refusal
        assert "Access-Control-Allow-Origin" not in reply.headers
        return reply.status

    with driver.serve() as server:
        address = f"{server.url}/glass/draft"
        assert [status("PUT", b"a" * size) for size in (MOST_BYTES, MOST_BYTES + 1)] == [204, 413]
        assert status("POST") == status("OPTIONS", Origin="http://elsewhere.example") == 405
