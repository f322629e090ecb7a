import ssl

import pytest
import trustme

from localcite.errors import InputError
from localcite.gate import Gate
from localcite.service.server import Server
from localcite.settings import Settings
from localcite.settings.service import ServiceSettings
from tests.gate.answers import GOOD, UNBACKED
from tests.service.running import bearing, record, submit

SIGN_OFF = {"approve": True, "reason": "Checked"}


@pytest.fixture
def key(store):
    def add(name, pipeline="default", submit=True, review=True):
        return store.keys.add(name, pipeline, can_submit=submit, can_review=review)

    return add


@pytest.mark.parametrize("exposed", [{"host": "0.0.0.0"}, {"server_names": ["cite.test"]}])
def test_it_will_not_start_for_other_machines_without_a_key(watched, store, exposed):
    with pytest.raises(InputError, match="localcite keys add"):
        Server(Gate(watched, store=store), ServiceSettings(port=0, **exposed))


def test_every_route_needs_a_key_from_the_first_key_on(client, store, key):
    assert client.get("/v1/queue").status_code == 200
    secret = key("app")
    assert client.get("/v1/queue", headers=bearing(secret)).status_code == 200
    store.keys.revoke("app")
    described = client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in described.items() for method in methods]
    routes += [("get", path) for path in ("/", "/queue", "/queue/a", "/dashboard", "/try")]
    for headers in ({}, bearing(secret)):
        open_routes = {
            path
            for method, path in [*routes, ("post", "/try")]
            if client.request(method, path, headers=headers).status_code != 401
        }
        assert open_routes == {"/healthz", "/readyz"}


def test_rights_are_separate_and_the_log_names_the_keys(client, store, key):
    app, ana = key("app", review=False), key("ana", submit=False)
    for path in ("/v1/verify", "/v1/verify-many", "/v1/repair"):
        assert client.post(path, json=record("a"), headers=bearing(ana)).status_code == 403
    submit(client, "a", UNBACKED, app)
    for path in ("/v1/queue", "/v1/queue/a", "/queue", "/queue/a", "/dashboard"):
        assert client.get(path, headers=bearing(app)).status_code == 403
    for path in ("/v1/queue/a/decision", "/v1/breaker/reset"):
        assert client.post(path, json=SIGN_OFF, headers=bearing(app)).status_code == 403

    for path in ("/v1/queue/a", "/queue/a", "/v1/results/a", "/v1/outcomes/a"):
        assert client.get(path, headers=bearing(ana)).status_code == 200
    client.post("/v1/queue/a/decision", json=SIGN_OFF, headers=bearing(ana))
    assert [(entry.kind, entry.actor) for entry in store.log.entries(trace_id="a")] == [
        ("check", "app"),
        *[("view", "ana")] * 3,
        ("review", "ana"),
    ]


def test_a_key_has_its_own_pipelines_policy_and_records(serve, key):
    client = serve(pipelines={"legal": {"risk_level": "regulated"}})
    legal, support = key("legal", "legal"), bearing(key("support"))
    loosening = {"risk_level": "standard", "pipeline": "default", "shadow": True}
    assert submit(client, "brief-1", GOOD, legal, **loosening).json()["decision"] == "review"
    entry = client.get("/v1/outcomes/brief-1", headers=bearing(legal)).json()["entry"]

    for path in ("/v1/outcomes/brief-1", "/v1/results/brief-1", f"/v1/queue/{entry}"):
        assert client.get(path, headers=support).status_code == 404
    decided = client.post(f"/v1/queue/{entry}/decision", json=SIGN_OFF, headers=support)
    assert decided.status_code == 404
    assert client.get("/v1/queue?state=all&pipeline=legal", headers=support).json()["total"] == 0
    assert "legal" not in client.get("/metrics", headers=support).text
    assert submit(client, "b", GOOD, key("typo", "legl")).status_code == 403


def test_public_metrics_need_no_key_and_cover_every_pipeline(serve, key):
    key("app")
    text = serve(public_metrics=True, pipelines={"legal": {}}).get("/metrics").text
    assert 'localcite_review_queue_depth{pipeline="legal"} 0' in text


@pytest.mark.parametrize("own", [{"store": "x.db"}, {"risk": "high"}, {"support_cut": 2}])
def test_a_bad_pipeline_setting_stops_the_start(serve, own):
    with pytest.raises(InputError, match=f"pipeline 'legal': .*{next(iter(own))}"):
        serve(pipelines={"legal": own})


def test_a_request_cannot_name_a_file_to_read(client, tmp_path):
    (path := tmp_path / "private.txt").write_text("Staff get 25 days.")
    source = {"id": "1", "text": "", "url": path.as_uri(), "title": str(path), "path": str(path)}
    report = submit(client, "a", "Staff get 25 days [1].", sources=[source]).json()
    assert report["sources"][0]["authority_flag"] == "UNVERIFIABLE"
    assert report["claims"][0]["citations"][0]["source_evidence"] == []


def test_foreign_hosts_and_sites_are_refused(serve, store, key):
    secret = bearing(key("app"))
    client = serve(server_names=["https://Cite.test:8443"])
    own = client.server.url
    for headers, status in [
        ({"Host": "cite.test:8443"}, 200),
        ({"Host": "localhost"}, 200),
        ({"Host": "evil.test"}, 400),
        ({"Host": "localhost.evil.test"}, 400),
        ({"Host": "["}, 400),
        ({"Origin": own}, 200),
        ({"Origin": "http://evil.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ]:
        response = client.post("/v1/verify-many", json=[], headers=secret | headers)
        assert response.status_code == status, headers
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/queue", headers=secret | link).status_code == 200


def test_tls_with_a_cookie_that_stays_on_it(serve, key, tmp_path):
    authority, trusting, pem = trustme.CA(), ssl.create_default_context(), tmp_path / "tls.pem"
    authority.configure_trust(trusting)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    client = serve(tls_cert=pem, verify=trusting)
    cookie = client.post("/sign-in", json={"key": key("ana")}).headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
    assert client.get("/v1/queue").status_code == 200
    with pytest.raises(InputError, match="cannot read the certificate"):
        serve(tls_cert=tmp_path / "missing.pem")


def test_a_busy_port_is_one_line(client, watched, store):
    with pytest.raises(InputError, match="cannot listen"):
        Server(Gate(watched, store=store), ServiceSettings(port=client.base_url.port))


def test_the_variable_that_kubernetes_injects_is_not_a_port(monkeypatch):
    monkeypatch.setenv("LOCALCITE_PORT", "tcp://localcite:80")
    assert Settings.load().port == 8400
