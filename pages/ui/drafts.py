"""A sentence that is typed but not yet entered is translated ahead. core/draft.js sends it."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response

from .ahead import AHEAD
from .room import CLASS, ROOM

MOST_BYTES = 4096

_newest: list[str] = []


async def receive(request: Request) -> Response:
    """Answers ACCEPTED, or NO_CONTENT in a class, whose keystrokes would be more work than its sentences."""
    if not 0 < ROOM.visitors < CLASS:  # Before the first visitor, the model may still be loading.
        return Response(status_code=HTTPStatus.NO_CONTENT)
    _newest[:] = [(await request.body()).decode(errors="replace")]
    AHEAD.add(_prepare_newest)
    return Response(status_code=HTTPStatus.ACCEPTED)


def _prepare_newest() -> None:
    from .run import prepare_draft  # Late, because it needs PyTorch, which the server does not wait for.

    if _newest:
        prepare_draft(_newest.pop())
