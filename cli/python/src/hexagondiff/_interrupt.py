"""Lets Ctrl-C stop a call of Java.

Python runs a signal's handler only once the call has returned, but it writes the signal's number
to the wake-up socket at once. A thread reads that and cancels the call.
"""

import functools
import os
import signal
import socket
import threading
from typing import Any


class _Watcher:
    def __init__(self) -> None:
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        self._exchange: Any = None
        self._displaced = -1
        threading.Thread(target=self._watch, name="hexagondiff-interrupts", daemon=True).start()

    def run(self, exchange: Any, command: str, models: Any) -> Any:
        self._exchange = exchange
        self._displaced = signal.set_wakeup_fd(self._writer.fileno())
        try:
            return exchange.run(command, models)
        finally:
            signal.set_wakeup_fd(self._displaced)
            self._exchange = None

    def _watch(self) -> None:
        while numbers := self._reader.recv(64):
            exchange = self._exchange
            if exchange is not None and signal.SIGINT in numbers:
                exchange.cancellation().cancel()
            if self._displaced >= 0 and os.name == "posix":
                # An event loop learns of its signals in the same way.
                os.write(self._displaced, numbers)


_watcher = functools.cache(_Watcher)


def run_interruptibly(exchange: Any, command: str, models: Any) -> Any:
    if threading.current_thread() is threading.main_thread():
        return _watcher().run(exchange, command, models)
    return exchange.run(command, models)
