"""`glass/lesson/<lesson>` gives a lesson's data, and `glass/lesson/<lesson>/<action>` takes uploads and presses."""

import asyncio
import json
import logging
import re
import secrets
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import wraps
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from pages.data.course import LESSONS, gives_a_file
from pages.data.lanes import Lane
from pages.data.link import KEPT

from .kept import Kept
from .library import Library
from .messages import File, Item, Refused
from .pool import Busy, Caller, Pool, topic_of, with_items
from .sections import Sections

WITH_MODELS = {lesson.name for lesson in LESSONS if lesson.real_models}
COOKIE = "glassformer_visitor"
MOST_UPLOAD_BYTES = 25 * 2**20
MOST_BYTES_ARRIVING = 6 * MOST_UPLOAD_BYTES
PRIVATE = {"Cache-Control": "no-store"}
# Compressing floats gains little and holds up every visitor. The last header asks nginx to pass each section on.
STREAMED = {"Content-Encoding": "identity", "X-Accel-Buffering": "no"}

type Handler = Callable[[Lessons, Request, Caller, str], Awaitable[Response]]


def _endpoint(handle: Handler) -> Callable[[Lessons, Request], Awaitable[Response]]:
    @wraps(handle)
    async def respond(self: Lessons, request: Request) -> Response:
        if (lesson := request.path_params["lesson"]) not in {lesson.name for lesson in LESSONS}:
            return Response(status_code=HTTPStatus.NOT_FOUND)
        known = re.fullmatch(r"[0-9a-f]{32}", request.cookies.get(COOKIE, ""))
        caller = Caller(known[0] if known else secrets.token_hex(16), "_ahead" in request.query_params)
        try:
            response = await handle(self, request, caller, lesson)
        except Busy:
            response = Response(status_code=HTTPStatus.SERVICE_UNAVAILABLE, headers={"Retry-After": "2"})
        except Refused as refusal:
            response = Response(refusal.args[0], HTTPStatus.UNPROCESSABLE_CONTENT, media_type="application/json")
        except ClientDisconnect:
            response = Response(status_code=HTTPStatus.BAD_REQUEST)
        except HTTPException:  # Too large.
            raise
        except Exception as error:
            _log_without_text(error, lesson)
            response = Response(status_code=HTTPStatus.INTERNAL_SERVER_ERROR)
        response.headers.update(PRIVATE)
        if not known:
            # With no path of its own, a cookie belongs to glass/lesson/, under whatever prefix the browser sees.
            response.set_cookie(COOKIE, caller.visitor, path=None, httponly=True, samesite="lax")
        return response

    return respond


class Lessons:
    def __init__(self) -> None:
        self.pool, self.library = Pool(), Library()
        self.sections, self.kept = Sections(self.pool), Kept(self.pool)
        self._arriving = 0

    def _items(self, request: Request, caller: Caller, lesson: str) -> dict[str, Item]:
        return self.kept.look(caller.visitor, lesson) | (self.library.items(request) if lesson in WITH_MODELS else {})

    @_endpoint
    async def data(self, request: Request, caller: Caller, lesson: str) -> Response:
        """A heading, then each section as it is ready. `_sections` picks some, and `_ahead` marks a guess."""
        count = (await self.sections.outline(caller, lesson)).sections
        items = self._items(request, caller, lesson)
        link = with_items(request.query_params, items)
        if self.pool.worker(Lane.LIGHT, topic_of(caller, link)).is_full(caller):
            raise Busy
        picked = request.query_params.get("_sections")
        wanted = [index for index in range(count) if picked is None or str(index) in picked.split(",")]

        async def section(index: int) -> bytes:
            try:
                return await self.sections.get(caller, lesson, index, link, items)
            except Busy:
                return _plain_part(index=index, trouble="busy")
            except Exception as error:
                _log_without_text(error, f"section {index} of {lesson}")
                return _plain_part(index=index, trouble="failed")

        async def parts() -> AsyncIterator[bytes]:
            tasks = [asyncio.create_task(section(index)) for index in wanted]
            try:
                yield _framed(_plain_part(count=count, kept={KEPT + name: item.id for name, item in items.items()}))
                for ready in asyncio.as_completed(tasks):
                    yield _framed(await ready)
            finally:  # Also when the browser has stopped listening.
                for task in tasks:
                    task.cancel()

        return StreamingResponse(parts(), headers=STREAMED, media_type="application/octet-stream")

    @_endpoint
    async def act(self, request: Request, caller: Caller, lesson: str) -> Response:
        """An action that gives a file has its name, and takes GET. The rest take PUT, which no other site can send."""
        action = request.path_params["action"]
        gives_file = gives_a_file(action)
        if action not in (await self.sections.outline(caller, lesson)).actions or gives_file == (
            request.method == "PUT"
        ):
            return Response(status_code=HTTPStatus.NOT_FOUND)
        size = int(request.headers.get("content-length", MOST_UPLOAD_BYTES if request.method == "PUT" else 0))
        if self._arriving + size > MOST_BYTES_ARRIVING:
            raise Busy
        self._arriving += size
        try:
            sent = File(await request.body(), request.query_params.get("_file", ""))
            items = self._items(request, caller, lesson)
            link, lane = with_items(request.query_params, items), Lane.HEAVY if sent.data else Lane.LIGHT
            result = await self.pool.run(caller, "act", lesson, action, sent, link=link, items=items, lane=lane)
        finally:
            self._arriving -= size
        if isinstance(result, File):
            saved_as = {"Content-Disposition": f'attachment; filename="{result.name}"'}
            return Response(result.data, headers=saved_as, media_type="application/octet-stream")
        self.kept.put(caller.visitor, result)
        return Response(status_code=HTTPStatus.NO_CONTENT)


def _plain_part(**fields: object) -> bytes:
    """As `pack` writes it, for data with no tensors."""
    return _framed(json.dumps(fields).encode())


def _framed(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data


def _log_without_text(error: Exception, what: str) -> None:
    """An error's message may quote a learner's sentence, so only its type and its place are logged."""
    places = re.findall(r'^  File ".*', "".join(traceback.format_exception(error)), re.MULTILINE)
    logging.getLogger(__name__).error("\n".join([f"{type(error).__name__} in {what}", *places]))
