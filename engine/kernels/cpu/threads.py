"""A batch for each core, which scales far better than all cores on each product."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch

MOST_WORKERS = 16  # Each holds Python's lock between kernels. Further cores join in the products.


def workers() -> int:
    cores = torch.get_num_threads()
    return cores // _cores_each(cores)


@cache
def pool(cores: int) -> ThreadPoolExecutor:
    count = cores // _cores_each(cores)
    all_started = threading.Barrier(count)

    def take_cores(_: int) -> None:
        torch.get_num_threads()  # A thread's first call sets it up, and would undo the next line.
        torch.set_num_threads(_cores_each(cores))
        all_started.wait()

    executor = ThreadPoolExecutor(count, "verso-engine")
    list(executor.map(take_cores, range(count)))
    torch.set_num_threads(cores)  # The setting is each thread's own, but new threads start from the last.
    return executor


def _cores_each(cores: int) -> int:
    return -(-cores // MOST_WORKERS)
