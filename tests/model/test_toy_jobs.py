"""Runs are bounded, queue, and stop when nobody watches."""

from threading import Semaphore

import pytest
import torch

from model.toy import jobs
from model.toy.jobs import Job, Trainer
from model.toy.loop import Learner
from model.toy.network import Recipe
from model.toy.plans import Plan
from model.toy.tasks import Task

TASK = Task("own", [(str(number), str(number)[::-1]) for number in range(40)], unseen=4)
RECIPE = Recipe(d_model=16, steps=6)


@pytest.fixture(autouse=True)
def long_lease(monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 600)


def job(*recipes):
    return Job(Plan(TASK, recipes or (RECIPE,)))


def run(*all_jobs, meanwhile=lambda trainer: None):
    """Starts the jobs, holds the trainer's thread during `meanwhile`, and waits until it has nothing left to do."""
    gate = Semaphore(0)
    trainer = Trainer(gate.acquire)
    for one in all_jobs:
        trainer.start(one)
    thread = trainer.thread
    try:
        meanwhile(trainer)
    finally:
        gate.release(1000)
    thread.join(60)
    assert trainer.thread is None


def test_extra_jobs_queue_then_run_and_a_full_line_refuses(monkeypatch):
    monkeypatch.setattr(jobs, "LINE_BYTES", (jobs.AT_ONCE + 2) * job().bytes)
    crowd = [job() for _ in range(jobs.AT_ONCE + 3)]

    def look(trainer):
        assert [trainer.watch(one) for one in crowd[:-1]] == [0] * jobs.AT_ONCE + [1, 2]

    run(*crowd, meanwhile=look)
    assert [one.state for one in crowd] == ["done"] * (jobs.AT_ONCE + 2) + ["busy"]


def test_an_unwatched_job_stops_and_goes_on_when_watched_again(monkeypatch):
    left = job()
    run(left, meanwhile=lambda _: setattr(left, "watched", left.watched - 601))
    assert left.learners[0].step <= 1
    run(left)
    assert left.state == "done"


def test_pausing_and_stepping_change_nothing_in_the_result():
    straight, broken = Learner(TASK, RECIPE), job()
    straight.finish()
    broken.step()
    run(broken, meanwhile=lambda _: broken.pause())
    assert (broken.state, broken.histories[0].last.step) == ("paused", 1)
    run(broken, job())
    assert torch.equal(broken.learners[0].adam.weights, straight.adam.weights)


def test_a_job_stops_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_SECONDS", -1)
    run(slow := job())
    assert (slow.state, slow.histories[0].last.step) == ("timeout", 1)


def test_one_failure_or_divergence_leaves_the_others_running(monkeypatch):
    wild = Recipe(d_model=16, steps=6, rate=1e4)
    failing, diverging, twins = job(), job(wild), job(RECIPE, wild)
    monkeypatch.setattr(failing.learners[0], "learn", lambda: 1 / 0)
    run(failing, diverging, twins)
    assert (failing.state, diverging.state, twins.state) == ("failed", "diverged", "done")
    assert [history.diverged_at is None for history in twins.histories] == [True, False]
