"""Listens, loads the models meanwhile, and on a signal finishes what it has accepted."""

import logging
import signal
import socket
import ssl
import threading
from typing import Any

import uvicorn

from localcite.errors import InputError
from localcite.gate import Gate
from localcite.service.app import create_app
from localcite.service.guard import host_name, is_loopback
from localcite.service.state import Service
from localcite.settings.service import ServiceSettings

logger = logging.getLogger("localcite.service")


class Server:
    """Bound once it is made, so that a bad setting or a busy port shows before any model loads."""

    def __init__(self, gate: Gate, settings: ServiceSettings) -> None:
        family, address = _resolve(settings)
        # A name other than localhost means that a proxy passes on other machines' requests.
        local = all(map(is_loopback, (address[0], *map(host_name, settings.server_names))))
        if not local and all(key.revoked for key in gate.store.keys.all()):
            raise InputError(
                f"other machines could reach the service, and the store {gate.store.database.name} "
                "has no key; make one with: localcite keys add NAME --submit --review"
            )
        tls = _tls(settings)
        if not tls and not is_loopback(address[0]):
            logger.warning("Without tls_cert, keys and answers cross the network unencrypted.")
        self.service = Service(gate, settings, local=local)
        config = uvicorn.Config(
            create_app(self.service),
            ssl_context_factory=(lambda *_: tls) if tls else None,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
        )
        self._uvicorn = uvicorn.Server(config)
        self._socket = _listen(family, address)
        self._failure: Exception | None = None
        host, port = self._socket.getsockname()[:2]
        self.url = f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"

    def run(self) -> None:
        """Serve until stopped. Raises the error, if the models cannot be loaded."""
        if threading.current_thread() is threading.main_thread():
            # uvicorn raises the signal again when it is done, which would kill the process.
            for stopping in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stopping, lambda *_: self.stop())
        logger.info("Listening on %s", self.url)
        threading.Thread(target=self._load, name="localcite-load", daemon=True).start()
        try:
            self._uvicorn.run([self._socket])
        finally:
            self.service.workers.close()
            self._socket.close()
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _load(self) -> None:
        try:
            self.service.load_models()
            logger.info("Ready")
        except Exception as error:
            self._failure = error
            self.stop()


def _resolve(settings: ServiceSettings) -> tuple[socket.AddressFamily, tuple[Any, ...]]:
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"setting host: {settings.host!r} is not an address") from None
    return min((family, address) for family, *_, address in found)


def _listen(family: socket.AddressFamily, address: tuple[Any, ...]) -> socket.socket:
    try:
        listening = socket.create_server(address, family=family)
    except OSError as error:
        raise InputError(f"cannot listen: {error.strerror}") from None
    # asyncio sets this only on sockets that it made; without it, a response can stall for 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _tls(settings: ServiceSettings) -> ssl.SSLContext | None:
    if not settings.tls_cert:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # Without a password, OpenSSL would wait for one at the terminal.
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        raise InputError(
            f"{settings.tls_cert}: cannot read the certificate and its unencrypted key: {error}"
        ) from None
    return context
