"""Addresses and failures to connect, which need no server."""

import socket
import traceback

import pytest

from graphmem.errors import InputError, StoreError
from graphmem.store.neo4j import Neo4jStore
from graphmem.store.neo4j.address import SCHEMES, parse_address

SECRET = "hunter2hunter2"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in ("NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_gets_the_default_port(scheme):
    assert parse_address(f"{scheme}://db.example", None).uri == f"{scheme}://db.example:7687"


@pytest.mark.parametrize(
    ("written", "meant"), [("plain", "plain"), ("a@b/c#d?e:f", "a@b/c#d?e:f"), ("a%40b", "a@b")]
)
def test_a_password_in_the_uri_is_used_and_not_shown(written, meant):
    address = parse_address(f"neo4j://ann:{written}@[::1]:7000/", None)
    assert address.auth == ("ann", meant)
    assert repr(address) == "Address(shown='neo4j://[::1]:7000')"


def test_the_argument_wins_over_the_uri_and_the_uri_over_the_environment(monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", "eve")
    monkeypatch.setenv("NEO4J_PASSWORD", "three")
    assert parse_address("bolt://bo:two@host", ("ann", "one")).auth == ("ann", "one")
    assert parse_address("bolt://bo:two@host", None).auth == ("bo", "two")
    assert parse_address("bolt://host", None).auth == ("eve", "three")


@pytest.mark.parametrize(
    "uri",
    [
        f"http://neo4j:{SECRET}@host",
        f"neo4j:{SECRET}@host",
        f"bolt://neo4j:{SECRET}",
        f"bolt://neo4j:{SECRET}@",
        f"bolt://neo4j:{SECRET}@host:99999",
        f"bolt://host?password={SECRET}",
        f"neo4j://host/{SECRET}",
    ],
)
def test_a_malformed_uri_is_refused_without_being_quoted(uri):
    with pytest.raises(InputError) as caught:
        parse_address(uri, None)
    assert SECRET not in str(caught.value)


def test_auth_must_be_a_pair():
    with pytest.raises(InputError, match="pair of strings"):
        parse_address("bolt://host", SECRET)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j", "neo4j+s"])
def test_an_unreachable_server_is_named_and_the_password_is_not(scheme):
    with socket.socket() as reserved:  # bound and not listening, so it refuses
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        with pytest.raises(StoreError, match=rf"cannot reach Neo4j at .*:{port}") as caught:
            Neo4jStore(f"{scheme}://neo4j:{SECRET}@127.0.0.1:{port}")
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert "\n" not in str(caught.value)
