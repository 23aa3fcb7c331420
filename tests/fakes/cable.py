"""A connection on loopback that a test can pull out."""

import socket
import threading
from contextlib import suppress


class Cable:
    """Relays to a port. Pulled out, it passes nothing on and tells neither end."""

    def __init__(self, port):
        self._target, self._sockets = port, []
        self._is_in = threading.Event()
        self._is_in.set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def pull(self, *, hang_up=False):
        self._is_in.clear()
        for each in self._sockets * hang_up:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def plug_in(self):
        self._is_in.set()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.pull(hang_up=True)
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.plug_in()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                threading.Thread(target=self._join, args=[near], daemon=True).start()

    def _join(self, near):
        self._is_in.wait()
        with suppress(OSError), near, socket.create_connection(("127.0.0.1", self._target)) as far:
            self._sockets += [near, far]
            threading.Thread(target=self._relay, args=[far, near], daemon=True).start()
            self._relay(near, far)

    def _relay(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._is_in.wait()
                sink.sendall(data)
        # After a reset too, which is how a killed process with unread data hangs up.
        self._is_in.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
