"""Child processes for native libraries that can hang or crash. Ending one always works, and frees all it held."""

import os
import queue
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any


class ChildError(Exception):
    """The child died, or did not answer in time."""


class Child:
    """Runs a module of this package, and exchanges Python values with it. Sending never blocks."""

    def __init__(self, module: str, environment: Mapping[str, str] | None = None) -> None:
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=their_input,
            stdout=their_output,
            stderr=None if os.environ.get("TABLEHOST_DEBUG") else subprocess.DEVNULL,  # ALSA's is all noise
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **(environment or {})},
            start_new_session=True,  # Ctrl-C is for the parent alone
        )
        os.close(their_input)
        os.close(their_output)
        self._incoming = Connection(our_input, writable=False)
        self._outgoing: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=self._write, args=(Connection(our_output, readable=False),), daemon=True).start()

    def send(self, message: object) -> None:
        self._outgoing.put(message)

    def receive(self, timeout: float) -> Any:
        try:
            if self._incoming.poll(timeout):
                return self._incoming.recv()
        except (EOFError, OSError):
            raise ChildError("it crashed") from None
        raise ChildError(f"it gave no answer in {timeout:g} s")

    def end(self) -> None:
        self._process.kill()
        self._outgoing.put(None)
        with suppress(subprocess.TimeoutExpired):  # stuck in a kernel driver
            self._process.wait(0.5)

    def _write(self, pipe: Connection) -> None:
        with pipe, suppress(OSError):
            while (message := self._outgoing.get()) is not None:
                pipe.send(message)


class Parent:
    """The child's end. The child exits when the parent has gone, even while it is stuck in a library."""

    def __init__(self) -> None:
        self._outgoing = Connection(os.dup(1), readable=False)
        os.dup2(2, 1)  # libraries print
        self._incoming: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: object) -> None:
        self._outgoing.send(message)

    def receive(self) -> Any:
        return self._incoming.get()

    def _read(self) -> None:
        pipe = Connection(0, writable=False)
        with suppress(EOFError, OSError):
            while True:
                self._incoming.put(pipe.recv())
        os._exit(0)
