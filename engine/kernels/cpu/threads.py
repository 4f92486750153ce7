"""A batch for each core, which scales far better than all cores on each product."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch


@cache
def pool(cores: int) -> ThreadPoolExecutor:
    all_started = threading.Barrier(cores)

    def keep_to_one_core(_: int) -> None:
        torch.get_num_threads()  # A thread's first call sets it up, and would undo the next line.
        torch.set_num_threads(1)
        all_started.wait()

    executor = ThreadPoolExecutor(cores, "verso-engine")
    list(executor.map(keep_to_one_core, range(cores)))
    torch.set_num_threads(cores)  # The setting is each thread's own, but new threads start from the last.
    return executor


os.register_at_fork(after_in_child=pool.cache_clear)  # Threads do not survive a fork.
