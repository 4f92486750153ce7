"""Starting a program that reads only the given folders and opens no TCP connection, by Linux's Landlock."""

import ctypes
import os
import struct
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # system calls, the same on every processor
ASK_VERSION = PATH_BENEATH = 1
READ_FILE, MOVE_FILE = 1 << 2, 1 << 13
BIND_AND_CONNECT = 0b11
NO_NEW_PRIVILEGES = 38


def landlock_version() -> int:
    """0 if this system has none."""
    return max(0, _call(CREATE_RULESET, None, 0, ASK_VERSION)) if sys.platform == "linux" else 0


def confined[T](start: Callable[[], T], readable: Iterable[Path]) -> T:
    """The rules bind one thread and its children for good, so `start` is given a thread of its own."""
    with ThreadPoolExecutor(1) as thread:
        if version := landlock_version():
            thread.submit(_restrict_thread, readable, version).result()
        return thread.submit(start).result()


def _restrict_thread(readable: Iterable[Path], version: int) -> None:
    rights = READ_FILE | MOVE_FILE * (version >= 2)
    handled = struct.pack("QQ", rights, BIND_AND_CONNECT * (version >= 4))
    rules = _checked(_call(CREATE_RULESET, handled, len(handled), 0))
    try:
        for path in filter(os.path.exists, readable):
            place = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights if path.is_dir() else READ_FILE, place)
            _call(ADD_RULE, rules, PATH_BENEATH, rule, 0)  # Without its rule, a place is only unreadable.
            os.close(place)
        _checked(
            ctypes.CDLL(None, use_errno=True).prctl(NO_NEW_PRIVILEGES, *map(ctypes.c_long, (1, 0, 0, 0)))
        )
        _checked(_call(RESTRICT_SELF, rules, 0))
    finally:
        os.close(rules)


def _call(*arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(one) if isinstance(one, int) else one for one in arguments)
    return int(ctypes.CDLL(None, use_errno=True).syscall(*words))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
