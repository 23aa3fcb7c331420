"""The warm process. It forks a child for each connection that it is handed, and reads none itself.

So no conversation's code or data is ever in its memory for a later child to inherit.
"""

import gc
import os
import pickle
import select
import signal
import socket
import time
from typing import NoReturn

from clinagent.analysis.sandbox import libraries
from clinagent.analysis.sandbox.confinement import Confinement
from clinagent.analysis.sandbox.execute import execute

# The bot's clock must run out first, so that it can tell a time-out from a crash.
GRACE_SECONDS = 0.5
POLL_SECONDS = 0.05
CONNECTION = 3


def serve(seconds: float) -> NoReturn:
    """Serve the socket on standard input until the bot closes it, or dies."""
    control = socket.socket(fileno=0)
    confinement = Confinement(libraries.directories())
    libraries.load(everything=not confinement.allows_reading)
    gc.freeze()  # Otherwise each child's first collection would copy the whole heap.
    deadlines: dict[int, float] = {}
    try:
        while True:
            if select.select([control], [], [], POLL_SECONDS if deadlines else None)[0]:
                _, connections, _, _ = socket.recv_fds(control, 1, 1)
                if not connections:
                    break
                if (pid := os.fork()) == 0:
                    _be_child(connections[0], confinement)
                os.close(connections[0])
                deadlines[pid] = time.monotonic() + seconds + GRACE_SECONDS
            _reap(deadlines)
    finally:
        for pid in deadlines:
            os.kill(pid, signal.SIGKILL)
    os._exit(0)


def _reap(deadlines: dict[int, float]) -> None:
    for pid, deadline in list(deadlines.items()):
        if os.waitpid(pid, os.WNOHANG)[0]:
            del deadlines[pid]
        elif time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL)


def _be_child(connection: int, confinement: Confinement) -> NoReturn:
    """Greet the bot with an empty line if confined, or else the reason; then serve one run."""
    try:
        _keep_only(connection)
        with open(CONNECTION, "rb", closefd=False) as incoming, open(CONNECTION, "wb") as outgoing:
            try:
                confinement.apply()
            except Exception as error:
                reason = " ".join(str(error).split())
                outgoing.write(f"This system cannot confine code: {reason}.\n".encode())
            else:
                outgoing.write(b"\n")
                outgoing.flush()
                # Pickle travels only this way, from the trusted side.
                code, frames = pickle.load(incoming)
                outgoing.write(execute(code, frames).model_dump_json().encode() + b"\n")
    finally:
        os._exit(0)


def _keep_only(connection: int) -> None:
    """Drop the control socket, on which other runs arrive, and the bot's standard error."""
    os.dup2(connection, CONNECTION)
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nothing, standard)
    os.closerange(CONNECTION + 1, 256)
