"""The bot's side of the sandbox: it keeps the warm process alive and trusts nothing from it."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from clinagent.analysis.sandbox.run import ERROR_CHARACTERS, REPLY_BYTES, SECONDS, Run

if TYPE_CHECKING:
    import pandas as pd

CONCURRENT_RUNS = 4
START_SECONDS = 90
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from clinagent.analysis.sandbox.server import serve; serve(float(sys.argv[1]))"
)
# A confined child cannot start threads, so no library may count on them.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TZ": "UTC"}
# All that is passed on. Some builds of Python, Heroku's among them, cannot start without it.
_INHERITED = ("LD_LIBRARY_PATH",)


class _Unavailable(Exception):
    """No confined child could be had."""


class Sandbox:
    """Runs untrusted code over data frames. Thread-safe, and idle until it is first used."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._slots = threading.Semaphore(CONCURRENT_RUNS)
        self._lock = threading.Lock()
        self._server: _Server | None = None

    def warm(self) -> None:
        """Start loading pandas in the background, so that the first run need not wait."""
        with suppress(OSError):  # The first run reports it.
            self._started()

    def unavailable(self) -> str | None:
        """Why code cannot be confined on this machine, or None if it can."""
        try:
            self._confined_child().close()
        except _Unavailable as reason:
            return str(reason)
        return None

    def run(self, code: str, frames: Mapping[str, "pd.DataFrame"]) -> Run:
        """Run `code` with each frame as a variable. Its faults are returned, never raised."""
        request = pickle.dumps((code, dict(frames)), pickle.HIGHEST_PROTOCOL)
        with self._slots:
            try:
                with self._confined_child() as child:
                    return _exchange(child, request, self._seconds)
            except _Unavailable as reason:
                return Run(error=f"The code was not run. {reason}"[:ERROR_CHARACTERS])

    def close(self) -> None:
        """End the warm process and any run in progress."""
        self._discard(self._server)

    def _started(self) -> "_Server":
        with self._lock:
            self._server = self._server or _Server(self._seconds)
            return self._server

    def _discard(self, server: "_Server | None") -> None:
        with self._lock:
            if server and server is self._server:
                self._server = None
                server.stop()

    def _confined_child(self) -> socket.socket:
        # The warm process may have died since the last run, so a failure earns one fresh start.
        for _ in range(2):
            server = None
            try:
                server = self._started()
                return server.fork()
            except OSError as error:
                self._discard(server)
                cause = error
        raise _Unavailable(f"The sandbox process did not start: {cause}.")


class _Server:
    """A handle on the warm process, which exits when the bot's end of `_control` closes."""

    def __init__(self, seconds: float) -> None:
        paths = [str(Path(entry).resolve()) for entry in sys.path]
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-X", "utf8", "-c", _START, str(seconds), *paths],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=_ENVIRONMENT | inherited,
                cwd="/",
                start_new_session=True,
            )

    def fork(self) -> socket.socket:
        """A connection to a new child, once it has reported that it is confined."""
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            ours.settimeout(START_SECONDS)
            with ours.makefile("rb") as stream:
                greeting = stream.readline()
            if not greeting:
                raise ConnectionError("it exited without a word")
            if reason := greeting.decode().strip():
                raise _Unavailable(reason)
            return ours.dup()

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._control.close()


def _exchange(child: socket.socket, request: bytes, seconds: float) -> Run:
    deadline = time.monotonic() + seconds
    reply = bytearray()
    try:
        child.settimeout(seconds)
        child.sendall(request)
        child.shutdown(socket.SHUT_WR)
        while not reply.endswith(b"\n"):
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            child.settimeout(left)
            if not (chunk := child.recv(2**16)):
                break
            reply += chunk
            if len(reply) > REPLY_BYTES:
                return Run(error="The result is too large. Return fewer rows or columns.")
        return Run.model_validate_json(reply)
    except TimeoutError:
        return Run(error=f"The code was stopped at the time limit of {seconds:g} seconds.")
    except (OSError, ValueError):
        return Run(error="The code's process ended without a result. Try simpler code.")
