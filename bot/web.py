"""The web server: the platforms' events, and the health check."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server

from clinagent.errors import SettingsError

THREADS = 16
MAX_REQUEST_BYTES = 2_000_000

Routes = dict[str, WSGIApplication]

log = logging.getLogger(__name__)


@contextmanager
def serving(routes: Routes, host: str, port: int) -> Iterator[None]:
    """Waitress can't be stopped from another thread, so afterwards it answers 503 until exit."""
    stopped = threading.Event()

    def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not stopped.is_set() and (route := routes.get(environ["PATH_INFO"])):
            return route(environ, start_response)
        status = "503 Service Unavailable" if stopped.is_set() else "404 Not Found"
        start_response(status, [("Content-Type", "text/plain")])
        return [status.encode()]

    try:
        server = create_server(
            site,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=500,
            # The default, select(), stops serving once the process has over 1,024 files open.
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
    except (OSError, ValueError) as error:
        raise SettingsError(
            f"Can't listen on {host}:{port} ({error}). Change PORT or CLINAGENT_HOST."
        ) from None
    threading.Thread(target=server.run, name="http", daemon=True).start()
    log.info("Listening on http://%s:%s%s", host, port, next(iter(routes)))
    try:
        yield
    finally:
        stopped.set()
