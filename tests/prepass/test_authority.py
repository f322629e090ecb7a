import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.case import Source
from localcite.prepass.authority import authority_of

TRUSTED = ("trusted.example", "HR Handbook", "bbc.com", "https://code.test/team", "hr.firm.co.uk")

PLACES = {
    "OK": [
        "trusted.example",
        " HTTPS://WWW.Trusted.Example.:8443/a?b#c ",
        "docs.eu.trusted.example/page",
        "anna@trusted.example",
        "hr  handbook",
        "https://code.test/team/readme",
    ],
    "UNVERIFIABLE": [
        "other.example",
        "untrusted.example",
        "https://other.test/trusted.example",
        "https://other.test/?from=trusted.example",
        "https://other.test\\@trusted.example/",
        "nbc.com",
        "bbc.com.au",
        "pr.firm.co.uk",
        "https://code.test/teams",
        "https://code.test/team/../other",
        "Sales Handbook",
        "http://[broken",
        "xn--trusted-.test",
        "file:///trusted.example",
    ],
    "IMPERSONATED": [
        "trusted.example.evil.test",
        "https://trusted-example.test",
        "login-trusted.example",
        "https://trusted.example@evil.test/",
        "https://trusted.example:443@evil.test/",
        "trustеd.example",
        "docs." + "trustеd.example".encode("idna").decode(),
        "trusted.exarnple",
        "tru5ted.example",
        "trustted.example",
        "www.trsuted.example",
        "trusted.exmple",
        "bbc.co",
        "hr.fimr.co.uk",
        "HR Hаndbook",
        "HR Handbok",
    ],
}


def flag(trusted=TRUSTED, text="Some text.", **fields):
    return authority_of(Source(id="1", text=text, **fields), trusted)


@pytest.mark.parametrize("field", ["origin", "url"])
@pytest.mark.parametrize(
    ("expected", "place"), [(flag, place) for flag, places in PLACES.items() for place in places]
)
def test_a_place_is_judged_against_the_trusted_origins(field, expected, place):
    assert flag(**{field: place}) == expected


@pytest.mark.parametrize(
    ("origin", "url", "expected"),
    [
        (None, None, "UNVERIFIABLE"),
        ("crawler", "https://trusted.example", "OK"),
        ("HR Handbook", "https://files.test/1", "OK"),
        ("trusted.example", "https://other.test", "UNVERIFIABLE"),
        ("HR Handbook", "https://trusted.example.evil.test", "IMPERSONATED"),
    ],
)
def test_origin_and_url_are_weighed_together(origin, url, expected):
    assert flag(origin=origin, url=url) == expected


def test_with_no_list_only_an_empty_source_is_unverifiable():
    assert flag((), url="https://trusted.example.evil.test") == "OK"
    assert flag((), text=" \n") == "UNVERIFIABLE"


def test_a_wildcard_or_bare_ending_covers_its_domains():
    assert flag(("*.trusted.example",), url="https://a.trusted.example") == "OK"
    assert flag((".gov",), url="https://cdc.gov") == "OK"


def test_a_numbered_neighbour_is_no_impostor():
    assert flag(("archive 1",), origin="archive 2") == "UNVERIFIABLE"
    assert flag(("10.0.0.15",), url="http://10.0.0.16/") == "UNVERIFIABLE"


@given(st.text(max_size=20))
def test_nothing_after_the_host_earns_trust(tail):
    assert flag(url=f"https://other.test/{tail}trusted.example") == "UNVERIFIABLE"
