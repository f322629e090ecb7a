"""The guard is tested on made-up name answers, with every connection forbidden."""

import socket
from ipaddress import ip_address

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.errors import InputError
from localcite.network import check_url, origin, safe_client


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known = {}

    def resolve(host, *_, **__):
        try:
            addresses = known.get(host) or [str(ip_address(host))]
        except ValueError:
            raise socket.gaierror("unknown name") from None
        return [(0, 0, 0, "", (address, 0)) for address in addresses]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was tried"))
    return known


@pytest.fixture
def sent(monkeypatch):
    """What would have gone on the wire. Each is redirected, and fd00::bad refuses connections."""
    requests = []

    def record(_, request):
        if request.url.host == "fd00::bad":
            raise httpx2.ConnectError("refused")
        requests.append(request)
        return httpx2.Response(307, headers={"location": "http://10.0.0.9/elsewhere"})

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", record)
    return requests


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "10.1.2.3", "172.31.0.1", "192.168.0.9", "[::1]", "[::ffff:10.0.0.1]"]
)
def test_loopback_and_private_addresses_pass(host, sent):
    check_url(f"http://{host}:8000/v1")
    safe_client().get(f"http://{host}:8000/v1")
    assert len(sent) == 1


@pytest.mark.parametrize(
    "host",
    [
        "203.0.113.7",
        "172.32.0.1",  # just past a private range
        "169.254.169.254",  # link-local
        "100.100.100.200",  # shared address space
        "0.0.0.0",
        "[fe80::1]",
        "[fd00:ec2::254]",  # a cloud's metadata service, inside the private range
        "[::ffff:203.0.113.7]",
        "[64:ff9b::a00:1]",  # translated by a gateway
        "127.0.0.1@203.0.113.7",  # a user name that looks like a host
    ],
)
def test_other_addresses_are_refused(host, sent):
    with pytest.raises(InputError, match="allowed_hosts"):
        check_url(f"http://{host}/")
    with pytest.raises(InputError, match="allowed_hosts"):
        safe_client().get(f"http://{host}/")
    assert not sent


@given(st.ip_addresses().filter(lambda address: address.is_global))
def test_no_global_address_passes(address):
    with pytest.raises(InputError):
        check_url(str(httpx2.URL(scheme="http", host=str(address))))


def test_every_address_of_a_name_must_be_private(names):
    names["gpu.test"] = ["10.0.0.1", "203.0.113.7"]
    with pytest.raises(InputError, match=r"gpu.test \(203.0.113.7\)"):
        check_url("https://gpu.test/v1")


def test_allowing_a_host_allows_only_that_host(names, sent):
    names["gpu.test"] = names["evil-gpu.test"] = names["a.gpu.test"] = ["203.0.113.7"]
    client = safe_client(["GPU.test"])
    client.get("https://gpu.test/")
    for other in ("evil-gpu.test", "a.gpu.test", "203.0.113.7"):
        with pytest.raises(InputError):
            client.get(f"https://{other}/")
    assert len(sent) == 1


def test_a_name_is_checked_again_at_each_request(names, sent):
    check_url("http://gpu.test/")
    client = safe_client()
    with pytest.raises(httpx2.ConnectError, match="does not resolve"):
        client.get("http://gpu.test/")
    names["gpu.test"] = ["203.0.113.7"]
    with pytest.raises(InputError):
        client.get("http://gpu.test/")
    assert not sent


def test_the_checked_address_is_the_one_used(names, sent):
    names["gpu.test"] = ["fd00::bad", "10.0.0.1"]
    safe_client().get("https://gpu.test:8443/v1")
    [request] = sent
    assert request.url == "https://10.0.0.1:8443/v1"
    assert request.headers["host"] == "gpu.test:8443"
    assert request.extensions["sni_hostname"] == "gpu.test"


def test_proxy_variables_and_redirects_are_ignored(monkeypatch, names, sent):
    for variable in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(variable, "http://10.0.0.8:3128")
    names["gpu.test"] = ["10.0.0.1"]
    assert safe_client().get("http://gpu.test/").status_code == 307
    assert [request.url.host for request in sent] == ["10.0.0.1"]


@pytest.mark.parametrize(
    "url", ["", "gpu:8000", "file:///tmp/x", "http://", "http://u:hunter2@h:x/", "http://h:99999"]
)
def test_a_malformed_url_is_an_input_error(url):
    with pytest.raises(InputError) as caught:
        check_url(url)
    assert "hunter2" not in str(caught.value)


def test_origin_hides_secrets():
    assert origin("https://me:hunter2@gpu.test:8443/hook/abc?token=x") == "https://gpu.test:8443"


@pytest.mark.parametrize("argument", ["ca", "cert"])
def test_an_unreadable_certificate_is_named(argument, tmp_path):
    with pytest.raises(InputError, match=r"gone\.pem"):
        safe_client(**{argument: tmp_path / "gone.pem"})
