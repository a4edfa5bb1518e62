"""Who goes first, what is dropped, and what is kept. A thread stands in for the process, so no clock is needed."""

import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from threading import Event

import pytest

from pages.data.lanes import Lane
from pages.server import kept, pool, process
from pages.server.kept import Kept
from pages.server.messages import Built, Item, Refused
from pages.server.pool import Busy, Caller, Pool
from pages.server.sections import Sections


def in_a_loop(test):
    assert inspect.iscoroutinefunction(test)
    return wraps(test)(lambda **fixtures: asyncio.run(asyncio.wait_for(test(**fixtures), 60)))


class Rig:
    """One worker for every lane. A job named "hold" lasts until `go` is set, or until it must give way."""

    def __init__(self, monkeypatch):
        self.pool, self.done, self.go, self.holding = Pool(), [], Event(), Event()
        self.worker = self.pool.lanes[Lane.HEAVY][0]
        self.pool.lanes = {lane: [self.worker] for lane in Lane}
        self.worker._executor = ThreadPoolExecutor(1)
        monkeypatch.setattr(process, "call", self.call)

    def call(self, job, *arguments):
        while job == "hold" and not self.go.wait(0.001):
            self.holding.set()
            if self.worker._give_way.value:
                raise process.Interrupted
        self.done.append(job)
        if job == "section":
            return Built(repr(arguments[2]).encode(), {"text": arguments[2].get("text")})
        return Item.of(len(self.done), going=len(self.done) < 3)

    def start(self, visitor, job, ahead=False):
        return asyncio.create_task(self.worker.run(Caller(visitor, ahead), job))

    async def hold(self, ahead=False):
        task = self.start("holder", "hold", ahead)
        await asyncio.to_thread(self.holding.wait)
        return task


@pytest.fixture
def rig(monkeypatch):
    yield (made := Rig(monkeypatch))
    made.go.set()


async def let_tasks_start():
    for _ in range(5):
        await asyncio.sleep(0)


@in_a_loop
async def test_a_latecomer_waits_for_one_job_of_a_heavy_user_and_guesses_go_last(rig):
    tasks = [await rig.hold(), rig.start("c", "guess", ahead=True)]
    tasks += [*(rig.start("a", "many") for _ in range(5)), rig.start("b", "one")]
    await let_tasks_start()
    rig.go.set()
    await asyncio.gather(*tasks)
    assert rig.done == ["hold", "many", "one", *["many"] * 4, "guess"]


@in_a_loop
async def test_a_guess_gives_way_and_is_taken_up_again(rig):
    guess = await rig.hold(ahead=True)
    await rig.start("a", "wanted")
    rig.go.set()
    await guess
    assert rig.done == ["wanted", "hold"]


@in_a_loop
async def test_work_that_nobody_waits_for_is_dropped_whether_waiting_or_running(rig):
    running, waiting, wanted = await rig.hold(), rig.start("a", "unwanted"), rig.start("b", "wanted")
    await let_tasks_start()
    waiting.cancel()
    running.cancel()
    await wanted
    assert rig.done == ["wanted"]


@in_a_loop
async def test_a_full_line_is_refused_at_once_and_one_visitor_cannot_fill_it(rig, monkeypatch):
    monkeypatch.setattr(pool, "LONGEST_LINE", 3)
    monkeypatch.setattr(pool, "MOST_EACH", 2)
    await rig.hold()
    tasks = [rig.start(visitor, visitor) for visitor in "aaabc"]
    await let_tasks_start()
    assert [task.done() and isinstance(task.exception(), Busy) for task in tasks] == [False, False, True, False, True]


@in_a_loop
async def test_a_crowded_worker_makes_no_guesses(rig):
    await asyncio.gather(*(rig.start(str(visitor), "wanted") for visitor in range(pool.CROWD)))
    with pytest.raises(Busy):
        await rig.start("a", "guess", ahead=True)


def test_a_lone_visitor_keeps_to_one_worker_and_two_spread_out(monkeypatch):
    monkeypatch.setattr(pool.os, "process_cpu_count", lambda: 4)
    made = Pool()
    first = made.lanes[Lane.LIGHT][0]
    for visitor, workers in ("a", 1), ("b", 4):
        first.recent[visitor] = None
        assert len({made.worker(Lane.LIGHT, f"{visitor} {number}") for number in range(40)}) == workers


@in_a_loop
async def test_a_class_on_one_link_shares_one_job_and_other_settings_share_its_result(rig):
    sections, _ = Sections(rig.pool), await rig.hold()

    def get(visitor, **link):
        return asyncio.create_task(sections.get(Caller(visitor), "heads", 1, link, {}))

    leaver, *others = (get(visitor, text="tea") for visitor in "abc")
    await let_tasks_start()
    leaver.cancel()
    rig.go.set()
    assert len({*await asyncio.gather(*others), await get("d", text="tea", step="3")}) == 1
    assert rig.done.count("section") == 1 and b"milk" in await get("a", text="milk")


@in_a_loop
async def test_a_run_trains_only_while_it_is_watched(rig):
    store = Kept(rig.pool)
    store.put("a", {"training.run": Item.of(0, going=True)})
    await let_tasks_start()
    assert not rig.done
    store.look("a", "training")
    store._watched.clear()
    await asyncio.gather(*store._training.values())
    assert not rig.done
    store.look("a", "training")
    await asyncio.gather(*store._training.values())
    assert rig.done == ["advance"] * 3 and not store.look("a", "training")["training.run"].going


def test_only_a_visitors_own_oldest_items_make_room_and_the_departed_are_forgotten(rig, monkeypatch):
    monkeypatch.setattr(kept, "BYTES_EACH", 250)
    monkeypatch.setattr(kept, "BYTES_IN_ALL", 450)
    store, item = Kept(rig.pool), Item(bytes(100), "id", False)
    for visitor, name in "a1", "b1", "a2", "a3", "b2":
        store.put(visitor, {f"tokens.{name}": item})
    with pytest.raises(Refused):
        store.put("c", {"tokens.1": item})
    assert [list(store.look(visitor, "tokens")) for visitor in "ab"] == [
        ["tokens.2", "tokens.3"],
        ["tokens.1", "tokens.2"],
    ]
    store._visitors.expire(store._visitors.timer() + 3600 * kept.HOURS + 1)
    assert not store.look("a", "tokens")
