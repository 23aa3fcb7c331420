"""A network namespace with loopback alone. BioMCP has dozens of live services built in."""

import socket
import struct
import subprocess
import sys
from pathlib import Path

UNSHARE = ["unshare", "--map-root-user", "--net"]
SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1


def command(module: str) -> list[str]:
    """Runs the module in a new namespace, naming the one that it left, if one can be made."""
    python = [sys.executable, "-m", module]
    try:
        subprocess.run([*UNSHARE, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return python
    return [*UNSHARE, *python, _current()]


def is_sealed(left: str | None) -> bool:
    """Whether this process has left that namespace, for one with no way out."""
    if not left or not left.startswith("net:[") or left == _current():
        return False
    return {name for _, name in socket.if_nameindex()} == {"lo"}


def start_loopback() -> None:
    """It is down in a new namespace, and `ip` is not installed everywhere."""
    from fcntl import ioctl

    with socket.socket() as any_socket:
        ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH", b"lo", IFF_UP).ljust(40, b"\0"))


def _current() -> str:
    return str(Path("/proc/self/ns/net").readlink())
