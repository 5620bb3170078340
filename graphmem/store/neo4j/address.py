"""A server's address, parted from the credentials so that it is safe to show."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from graphmem.errors import InputError

SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")
_SERVER = re.compile(
    r"(?P<host>\[[0-9a-fA-F:.]+\]|[\w.-]+)(?::(?P<port>\d{1,5}))?/?(?P<routing>\?.*)?"
)


@dataclass(frozen=True)
class Address:
    shown: str  # scheme, host and port alone
    uri: str = field(repr=False)  # with the routing context, if any
    auth: tuple[str, str] | None = field(repr=False)


def parse_address(uri: str, auth: tuple[str, str] | None) -> Address:
    """Credentials come from `auth`, else the URI, else NEO4J_USERNAME and NEO4J_PASSWORD.

    No error quotes the URI: in a malformed one, any part may be the password.
    """
    scheme, _, rest = uri.strip().partition("://")
    scheme = scheme.lower()
    if scheme not in SCHEMES:
        raise InputError(f"a Neo4j URI starts with one of {'://, '.join(SCHEMES)}://")
    credentials, _, server = rest.rpartition("@")  # the last one: a password may hold "@"
    parts = _SERVER.fullmatch(server)
    if not parts or not 0 < int(parts["port"] or 7687) < 65536:
        raise InputError(
            f"the Neo4j URI must look like {scheme}://HOST or {scheme}://HOST:PORT; "
            "name a database with database= or NEO4J_DATABASE"
        )
    if parts["routing"] and scheme.startswith("bolt"):
        raise InputError("a bolt:// URI takes nothing after '?'; give a password with auth=")
    shown = f"{scheme}://{parts['host']}:{parts['port'] or 7687}"
    return Address(shown, shown + (parts["routing"] or ""), _credentials(auth, credentials))


def _credentials(auth: tuple[str, str] | None, in_uri: str) -> tuple[str, str] | None:
    if auth is not None:
        is_pair = isinstance(auth, tuple | list) and len(auth) == 2
        if not is_pair or not all(isinstance(part, str) for part in auth):
            raise InputError("auth must be a pair of strings: (user, password)")
        return auth[0], auth[1]
    user, _, password = map(unquote, in_uri.partition(":"))
    password = password or os.environ.get("NEO4J_PASSWORD", "")
    return (user or os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None
