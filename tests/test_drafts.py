"""A sentence is translated while it is still being typed."""

import asyncio
from types import SimpleNamespace

import pytest

from pages.ui import drafts, run
from pages.ui.ahead import Ahead
from pages.ui.room import CLASS


@pytest.fixture
def send(monkeypatch):
    """Sends drafts to a room of `visitors`, then does the work that they left. Returns the last status."""

    def send(*bodies, visitors=1):
        monkeypatch.setattr(drafts, "AHEAD", ahead := Ahead())
        monkeypatch.setattr(drafts, "ROOM", SimpleNamespace(visitors=visitors))
        for body in bodies:
            reply = asyncio.run(drafts.receive(SimpleNamespace(body=lambda body=body: asyncio.sleep(0, body))))
        for job in ahead.jobs:
            job()
        return reply.status_code

    return send


def ready(text):
    """Whether the translation and the trace are waiting."""
    return tuple(any(key[0].text == text for key in store.cache) for store in (run._translate, run.trace_of))


def test_only_the_newest_draft_is_prepared(send):
    assert send(b"My aunt grows", "我姑姑种茶。".encode()) == 202
    assert ready("My aunt grows") == (False, False) and ready("我姑姑种茶。") == (True, True)


@pytest.mark.parametrize("visitors", [0, CLASS])
def test_drafts_are_declined_before_the_first_visitor_and_in_a_class(send, visitors):
    assert send(b"My aunt sells rice.", visitors=visitors) == 204
    assert ready("My aunt sells rice.") == (False, False)


@pytest.mark.parametrize("body", [b"", b"  ", b"\xff\x00", b"word " * 800])
def test_an_unusable_draft_does_not_end_the_work_ahead(send, body):
    assert send(body) == 202
