"""Many visitors' runs on one background thread: a few take turns, the rest wait in line."""

import logging
import time
from collections.abc import Callable
from threading import Lock, Thread
from typing import Literal

from .loop import History, Learner
from .plans import Plan

AT_ONCE, LINE_BYTES = 3, 60e6
"""The line holds some sixty default runs, or three of the largest."""
MAX_SECONDS = 240
"""Of processor time for one job."""
LEASE_SECONDS = 4.0
"""A job that no page has watched for this long stops, so a closed tab trains nothing."""

type State = Literal["ready", "running", "paused", "done", "diverged", "timeout", "busy", "failed"]


class Job:
    """The runs of one plan, kept level with each other."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.learners = [Learner(plan.task, recipe) for recipe in plan.recipes]
        self.bytes = self._weigh()
        self.state: State = "ready"
        self.watched = time.monotonic()
        self.lock = Lock()

    def _weigh(self) -> int:
        """About how much memory it keeps: four copies of the weights, checkpoints, and a visitor's own pairs."""
        task = self.plan.task
        own = task.sources.nbytes + task.targets.nbytes if task.name == "own" else 0
        return own + sum(16 * history.parameters + 200_000 for history in self.histories)

    @property
    def histories(self) -> list[History]:
        return [learner.history for learner in self.learners]

    @property
    def going(self) -> bool:
        """Whether it has a turn or is waiting for one."""
        return self.state == "running"

    @property
    def ended(self) -> bool:
        return self.state in ("done", "diverged", "timeout", "failed")

    def _unfinished(self) -> list[Learner]:
        return [learner for learner in self.learners if not learner.history.ended]

    def _rest(self, state: State) -> None:
        for learner in self.learners:
            learner.checkpoint()
        if not self._unfinished():
            state = "done" if any(history.diverged_at is None for history in self.histories) else "diverged"
        self.state = state

    def turn(self) -> None:
        """One step of the run that is furthest behind."""
        with self.lock:
            if not self.going:
                return
            min(self._unfinished(), key=lambda learner: learner.step).advance()
            if not self._unfinished() or sum(learner.seconds for learner in self.learners) > MAX_SECONDS:
                self._rest("timeout")

    def pause(self) -> None:
        if self.going:
            self.state = "paused"  # Before the lock, which the trainer would otherwise keep taking.
            with self.lock:
                self._rest(self.state)

    def step(self) -> None:
        """One step of every run, at once and on the caller's thread."""
        self.pause()
        with self.lock:
            if not self.ended:
                for learner in self._unfinished():
                    learner.advance()
                self._rest("paused")


class Trainer:
    def __init__(self, give_way: Callable[[], None] = lambda: None) -> None:
        """`give_way` is called before each step, and may wait while someone needs the processor more."""
        self.give_way = give_way
        self.line: list[Job] = []
        self.lock = Lock()
        self.thread: Thread | None = None

    def start(self, job: Job) -> None:
        if not (job.going or job.ended):
            job.state = "running"
        self.watch(job)

    def watch(self, job: Job) -> int:
        """Renews the job's lease. Returns its place in the queue, which is 0 once it has a turn."""
        with self.lock:
            job.watched = time.monotonic()
            self._drop_stopped()
            if job.going and job not in self.line:
                self._join(job)
            return max(0, self.line.index(job) + 1 - AT_ONCE) if job in self.line else 0

    def _join(self, job: Job) -> None:
        if sum(other.bytes for other in [*self.line, job]) > LINE_BYTES:
            job.state = "busy"
            return
        self.line.append(job)
        if self.thread is None:
            self.thread = Thread(target=self._work, name="trainer", daemon=True)
            self.thread.start()

    def _drop_stopped(self) -> None:
        self.line = [job for job in self.line if job.going and time.monotonic() - job.watched < LEASE_SECONDS]

    def _work(self) -> None:
        while True:
            with self.lock:
                self._drop_stopped()
                if not (turns := self.line[:AT_ONCE]):
                    self.thread = None
                    return
            for job in turns:
                self.give_way()
                try:
                    job.turn()
                except Exception:  # Such as running out of memory. The other visitors' jobs go on.
                    logging.getLogger(__name__).exception("a training run failed")
                    job.state = "failed"
