"""Keeps requests on the premises: the URL guard, and an HTTP client that cannot get round it."""

import contextlib
import socket
import ssl
from collections.abc import Collection
from ipaddress import IPv6Address, ip_address, ip_network
from pathlib import Path

import httpx2

from localcite.errors import InputError

# Listed, because `is_private` also accepts link-local, reserved and tunnelling ranges.
_PRIVATE = [
    ip_network(network)
    for network in (
        "127.0.0.0/8",
        "10.0.0.0/8",
        "172.16.0.0/12",
        "192.168.0.0/16",
        "::1",
        "fc00::/7",
    )
]
_CLOUD_METADATA = [ip_network(network) for network in ("fd00:ec2::/32", "fd20:ce::/32")]


def check_url(url: str, allowed_hosts: Collection[str] = ()) -> None:
    """Raise an `InputError` unless the URL is on the premises or its host is allowed.

    Connects to nothing. A name that does not resolve just now passes, because `safe_client`
    checks again at every request.
    """
    try:
        parsed = httpx2.URL(url)
    except (httpx2.InvalidURL, UnicodeError):
        # The text may hold a password, so it is not repeated.
        raise InputError("a URL is malformed; write it as http://HOST:PORT/PATH") from None
    with contextlib.suppress(httpx2.ConnectError):
        _permitted_addresses(parsed, allowed_hosts)


def safe_client(
    allowed_hosts: Collection[str] = (),
    *,
    ca: Path | None = None,
    cert: Path | None = None,
    key: Path | None = None,
) -> httpx2.Client:
    """A client that guards every request, and ignores proxy variables and redirects.

    `ca` replaces the system's trusted authorities; `cert` and `key` identify the client.
    A request raises `InputError` if it is refused, and `httpx2.HTTPError` if it fails.
    """
    transport = _GuardedTransport(allowed_hosts, _tls(ca, cert, key))
    return httpx2.Client(transport=transport, trust_env=False, follow_redirects=False)


def origin(url: str) -> str:
    """The part of a URL that is safe to show: no password, path or query."""
    parsed = httpx2.URL(url)
    return f"{parsed.scheme}://{parsed.netloc.decode()}"


class _GuardedTransport(httpx2.HTTPTransport):
    """Connects to the very address it checked, so a name cannot change its answer in between."""

    def __init__(self, allowed_hosts: Collection[str], tls: ssl.SSLContext) -> None:
        # Callers bound their own concurrency.
        unlimited = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
        super().__init__(verify=tls, trust_env=False, limits=unlimited)
        self._allowed_hosts = allowed_hosts

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        *others, last = _permitted_addresses(request.url, self._allowed_hosts)
        for address in others:
            with contextlib.suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return super().handle_request(_pinned(request, address))
        return super().handle_request(_pinned(request, last))


def _pinned(request: httpx2.Request, address: str) -> httpx2.Request:
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
    )


def _permitted_addresses(url: httpx2.URL, allowed_hosts: Collection[str]) -> list[str]:
    host = url.raw_host.decode()
    if url.scheme not in ("http", "https") or not host or not 0 <= (url.port or 0) < 2**16:
        raise InputError("a URL needs http:// or https://, a host and a valid port")
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise httpx2.ConnectError(f"the name does not resolve ({error})") from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    outside = [address for address in addresses if not _is_private(address)]
    if outside and _bare(host) not in map(_bare, allowed_hosts):
        where = host if host == outside[0] else f"{host} ({outside[0]})"
        raise InputError(
            f"{where} is not a loopback or private address; "
            f"if your data may go there, add {host} to the setting allowed_hosts"
        )
    return addresses


def _is_private(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    is_metadata = any(address in network for network in _CLOUD_METADATA)
    return not is_metadata and any(address in network for network in _PRIVATE)


def _bare(host: str) -> str:
    return host.strip("[]").removesuffix(".").lower()


def _tls(ca: Path | None, cert: Path | None, key: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca)
    except OSError as error:
        raise InputError(f"{ca}: cannot read the CA certificate: {error}") from None
    try:
        if cert:
            # Without a password, OpenSSL would wait for one at the terminal.
            context.load_cert_chain(cert, key, password="")
    except OSError as error:
        raise InputError(
            f"{cert}: cannot read the client certificate and its unencrypted key: {error}"
        ) from None
    return context
