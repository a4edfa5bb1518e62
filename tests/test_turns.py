"""Reruns wait their turn, and their elements leave in bursts."""

import time
from threading import Event, Semaphore, Thread

from streamlit.testing.v1 import AppTest

from pages.ui.memory import remember
from pages.ui.turns import TURNS, Turns

PATIENCE = 30


def start(turns, work, longest=PATIENCE):
    def take():
        with turns.take(longest):
            work()

    (thread := Thread(target=take)).start()
    return thread


def test_turns_are_taken_one_at_a_time_in_order_of_arrival():
    turns, served, threads = Turns(), [], []
    with turns.take(PATIENCE):
        for number in range(6):
            threads.append(start(turns, lambda number=number: served.append(number)))
            while len(turns.line) <= number and not served:
                time.sleep(0.001)
        assert not served
    for thread in threads:
        thread.join(PATIENCE)
    assert served == list(range(6))


def test_a_slow_turn_lets_the_line_move_on_and_its_end_frees_nobody_elses():
    turns, entered, release = Turns(), Event(), Event()
    with turns.take(longest=0.01):
        second = start(turns, lambda: (entered.set(), release.wait(PATIENCE)))
        assert entered.wait(PATIENCE)
    assert turns.holder is not None
    release.set()
    second.join(PATIENCE)
    assert turns.holder is None


def test_a_turn_that_overlaps_another_lasts_longer():
    turns = Turns()
    with turns.take(longest=0), turns.take(longest=100):
        assert turns.free_at - time.monotonic() > 150
    with turns.take(longest=100):
        assert turns.free_at - time.monotonic() <= 100


def test_who_steps_aside_lets_others_run_and_returns_ahead_of_later_arrivals():
    turns, served = Turns(), []
    holding, back = Event(), Event()

    def wait_out_of_turn():
        with turns.aside():
            holding.set()
            back.wait(PATIENCE)
        served.append("early")

    threads = [start(turns, wait_out_of_turn)]
    assert holding.wait(PATIENCE)
    with turns.take(PATIENCE):
        threads.append(start(turns, lambda: served.append("late")))
        for waiting in 1, 2:
            while len(turns.line) < waiting and not served:
                time.sleep(0.001)
            back.set()
    for thread in threads:
        thread.join(PATIENCE)
    assert served == ["early", "late"] and turns.running == 0


def test_a_result_that_many_need_at_once_is_computed_once_while_the_line_moves():
    calls, results, arrived = [], [], Semaphore(0)

    @remember(megabytes=1)
    def slow(key):
        calls.append(key)
        with TURNS.aside():
            assert all(arrived.acquire(timeout=PATIENCE) for _ in range(8))
        return key.upper()

    for thread in [start(TURNS, lambda: (arrived.release(), results.append(slow("link")))) for _ in range(8)]:
        thread.join(PATIENCE)
    assert calls == ["link"] and results == ["LINK"] * 8


def test_elements_past_the_first_screen_are_held_and_none_is_lost_to_an_error():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from pages.ui import outbox

        with outbox.holding():
            held = st.session_state["held"] = []
            for name in "first", "second", "third":
                st.text(name)
                outbox.send_if_on_first_screen()
                held.append(len(get_script_run_ctx()._enqueue.held))
            raise ValueError("on purpose")

    app = AppTest.from_function(script).run()
    assert app.session_state["held"] == [0, 0, 1]
    assert [text.value for text in app.text] == ["first", "second", "third"] and app.exception
