"""A device of the library, which one thread at a time may use and Ctrl-C can stop."""

import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from ._library import ERROR, library, text
from .results import Error

Result = TypeVar("Result")


class Handle:
    def __init__(self) -> None:
        self.pointer: int = library.gcnsim_open()
        # The collector may find a module dead during a launch, so it is freed at the next use.
        self.dead_modules: list[int] = []
        self._lock = threading.Lock()
        self._close = weakref.finalize(self, library.gcnsim_close, self.pointer)
        self._close.atexit = False  # a daemon thread may still be in a launch

    @contextmanager
    def held(self) -> Iterator[int]:
        with self._lock:
            if not self._close.alive:
                raise Error("the device is closed")
            while self.dead_modules:
                library.gcnsim_module_free(self.dead_modules.pop())
            yield self.pointer

    def close(self) -> None:
        with self._lock:
            self._close()

    def error(self) -> Error:
        return Error(text(library.gcnsim_error(self.pointer)).rstrip("\n"))

    def require(self, status: int) -> None:
        if status == ERROR:
            raise self.error()

    def made(self, pointer: int | None) -> int:
        if pointer is None:
            raise self.error()
        return pointer

    def interruptibly(self, call: Callable[[], Result]) -> Result:
        """Python handles a signal only between calls of C, so another thread makes this one."""
        outcome: Future[Result] = Future()

        def work() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(call())
                except Exception as failure:
                    outcome.set_exception(failure)

        try:
            threading.Thread(target=work, daemon=True).start()
            return outcome.result()
        finally:
            if not outcome.done() and not outcome.cancel():
                self._stop(outcome)

    def _stop(self, outcome: Future[Result]) -> None:
        library.gcnsim_cancel(self.pointer)
        while not outcome.done():
            try:
                wait([outcome])
            except KeyboardInterrupt:
                continue  # the kernel still has the caller's arrays
        library.gcnsim_withdraw_cancel(self.pointer)
