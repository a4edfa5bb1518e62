"""One thread on which PyTorch uses several cores, in a program whose other threads keep to fewer."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import psutil
import torch

CORES = min(4, psutil.cpu_count(logical=False) or 1)


def _take_cores() -> None:
    usual = torch.get_num_threads()
    torch.set_num_threads(CORES)
    # That set this thread's number, and the one that new threads start with. Another thread puts the second back.
    (other := Thread(target=torch.set_num_threads, args=(usual,))).start()
    other.join()


_THREAD = ThreadPoolExecutor(1, "pretrained", initializer=_take_cores)


def on_several_cores[T](work: Callable[[], T]) -> T:
    return _THREAD.submit(work).result()
