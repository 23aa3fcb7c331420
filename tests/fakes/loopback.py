"""A guard that keeps a process's network traffic on this machine."""

import ipaddress
import sys


class LoopbackGuard:
    """Refuses other hosts, and remembers them, since the code under test may swallow the error."""

    def __init__(self):
        self.refused = []

    def install(self):
        sys.addaudithook(self.audit)

    def audit(self, event, arguments):
        if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
            host = arguments[1][0]
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            host = arguments[0]
        else:
            return
        if not _is_local(host.decode() if isinstance(host, bytes) else host):
            self.refused.append(host)
            raise ConnectionRefusedError(f"Tests talk only to loopback, not to {host}")


def _is_local(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")
