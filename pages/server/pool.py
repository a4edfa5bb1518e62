"""A fixed set of worker processes, each with a line in which visitors get equal time."""

import asyncio
import multiprocessing
import os
import time
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from ctypes import c_bool
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from cachetools import TTLCache

from pages.data.lanes import Lane, NeedsLane
from pages.data.link import KEPT, NeedsContent

from . import process
from .messages import Item

LONGEST_LINE, MOST_EACH = 600, 48
"""Jobs that wait for one worker, from everybody and from one visitor. A figure is about one job."""
LONGEST_LINE_AHEAD = 16
CROWD, CROWD_SECONDS = 15, 10
"""A worker with this many visitors in this time makes no guesses, which would only delay real requests."""
HALF_LIFE, LIGHT_ALLOWANCE = 8.0, 0.3
"""Seconds. Those within the allowance go in order of arrival, since taking turns would make them all late."""
MOST_LIGHT_WORKERS = 4
UNEVEN = 3


class Busy(Exception):
    """The line is too long to join."""


@dataclass
class Caller:
    visitor: str
    ahead: bool = False
    """True while it is only a guess that the result will be wanted."""


@dataclass(eq=False)
class _Job:
    caller: Caller
    call: tuple[Any, ...]
    result: asyncio.Future[Any]
    deaths: int = 0


class Worker:
    def __init__(self, lane: Lane) -> None:
        self.lane = lane
        self.line: list[_Job] = []
        self._running: _Job | None = None
        self._executor: ProcessPoolExecutor | None = None
        self._serving: asyncio.Task[None] | None = None
        self._give_way = multiprocessing.RawValue(c_bool)
        self.recent: TTLCache[str, None] = TTLCache(CROWD, CROWD_SECONDS)
        self._served: dict[str, float] = {}
        """The seconds that each visitor has had lately."""
        self._charged_at = 0.0
        self.allowance = LIGHT_ALLOWANCE if lane == Lane.LIGHT else 0.0

    def is_full(self, caller: Caller) -> bool:
        if caller.ahead and len(self.recent) >= CROWD:
            return True
        own = sum(job.caller.visitor == caller.visitor for job in self.line)
        return own >= MOST_EACH or len(self.line) >= (LONGEST_LINE_AHEAD if caller.ahead else LONGEST_LINE)

    async def run(self, caller: Caller, *call: object) -> Any:
        """Cancelling this drops the job."""
        if self.is_full(caller):
            raise Busy
        if not caller.ahead:
            self.recent[caller.visitor] = None
        self.line.append(job := _Job(caller, call, asyncio.get_running_loop().create_future()))
        self._interrupt_if_outranked()
        if not self._serving or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        try:
            return await job.result
        finally:
            with suppress(ValueError):
                self.line.remove(job)
            self._interrupt_if_outranked()

    def stop(self) -> None:
        if self._serving:
            self._serving.cancel()
        if self._executor:
            self._executor.kill_workers()

    def _interrupt_if_outranked(self) -> None:
        running = self._running
        if running and (running.caller.ahead or running.result.done()):
            self._give_way.value = any(not job.caller.ahead for job in self.line)

    async def _serve(self) -> None:
        while self.line:
            job = min(self.line, key=self._rank)
            self.line.remove(job)
            if job.result.done():
                continue
            self._running, self._give_way.value, start = job, False, time.monotonic()
            await self._attempt(job)
            self._running = None
            if not job.caller.ahead:
                self._charge(job.caller.visitor, time.monotonic() - start)
            await asyncio.sleep(0)  # Lets its caller send a next job, which then competes with those waiting.

    def _charge(self, visitor: str, seconds: float) -> None:
        kept = 0.5 ** ((time.monotonic() - self._charged_at) / HALF_LIFE)
        self._served = {other: had * kept for other, had in self._served.items() if had > 0.005}
        self._served[visitor], self._charged_at = self._served.get(visitor, 0) + seconds, time.monotonic()

    def _rank(self, job: _Job) -> tuple[bool, float]:
        return job.caller.ahead, max(self.allowance, self._served.get(job.caller.visitor, 0))

    async def _attempt(self, job: _Job) -> None:
        try:
            result = await asyncio.wrap_future((await self._started()).submit(process.call, *job.call))
        except Exception as error:
            if isinstance(error, BrokenProcessPool):
                self._executor, job.deaths = None, job.deaths + 1
            if job.result.done():
                return
            # A job that two workers died of is likely the cause.
            if isinstance(error, process.Interrupted | BrokenProcessPool) and job.deaths < 2:
                self.line.insert(0, job)
            else:
                job.result.set_exception(error)
        else:
            if not job.result.done():
                job.result.set_result(result)

    async def _started(self) -> ProcessPoolExecutor:
        if not self._executor:
            self._executor = ProcessPoolExecutor(1, initializer=process.begin, initargs=(self.lane, self._give_way))
            # The first submission starts the process, and may block until PyTorch is imported.
            await asyncio.wrap_future(await asyncio.to_thread(self._executor.submit, int))
        return self._executor


class Pool:
    def __init__(self) -> None:
        multiprocessing.set_forkserver_preload([process.JOBS])
        light = min(os.process_cpu_count() or 1, MOST_LIGHT_WORKERS)
        counts = {Lane.LIGHT: light, Lane.HEAVY: max(1, light // 2), Lane.MODELS: 1}
        self.lanes = {lane: [Worker(lane) for _ in range(count)] for lane, count in counts.items()}
        self._placed: TTLCache[tuple[Lane, str], Worker] = TTLCache(LONGEST_LINE, ttl=1)

    def worker(self, lane: Lane, topic: str) -> Worker:
        """Work on one sentence keeps to one worker, which has its earlier results, unless that is far behind."""
        if not (placed := self._placed.get((lane, topic))):
            workers = self.lanes[lane]
            # A lone visitor needs only one, and would fill every worker's memory with the same things.
            alone = len({visitor for worker in workers for visitor in worker.recent}) <= 1
            usual = workers[0 if alone else crc32(topic.encode()) % len(workers)]
            placed = min(workers, key=lambda worker: len(worker.line) - UNEVEN * (worker is usual))
            self._placed[lane, topic] = placed
        return placed

    async def run(
        self, caller: Caller, *call: object, link: Mapping[str, str], items: Mapping[str, Item], lane: Lane = Lane.LIGHT
    ) -> Any:
        """A job that reads a link. It starts again whenever it finds that it needs more than it was given."""
        contents: dict[str, bytes] = {}
        while True:
            try:
                return await self.worker(lane, topic_of(caller, link)).run(caller, *call, link, contents)
            except NeedsLane as need:
                (lane,) = need.args
            except NeedsContent as need:
                contents[need.args[0]] = items[need.args[0]].data

    async def start(self) -> None:
        """The worker for pretrained models waits until one is opened."""
        workers = [*self.lanes[Lane.LIGHT], *self.lanes[Lane.HEAVY]]
        await asyncio.gather(*(worker.run(Caller("", ahead=True), "outline", "overview") for worker in workers))

    def stop(self) -> None:
        for workers in self.lanes.values():
            for worker in workers:
                worker.stop()


def topic_of(caller: Caller, link: Mapping[str, str]) -> str:
    return link.get("text", caller.visitor)


def with_items(typed: Mapping[str, str], items: Mapping[str, Item]) -> dict[str, str]:
    """The link as a lesson reads it. Only the server may name what is kept."""
    own = {name: value for name, value in typed.items() if not name.startswith((KEPT, "_"))}
    return own | {KEPT + name: item.id for name, item in items.items()}
