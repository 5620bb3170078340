"""The driver: managed transactions, and its failures as one-line errors."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from graphmem.errors import InputError, QueryError, StoreError
from graphmem.resources import cypher
from graphmem.store.neo4j.address import Address
from graphmem.store.neo4j.values import plain
from graphmem.store.sandbox import too_many_rows

if TYPE_CHECKING:
    from neo4j import ManagedTransaction, Query, Record, Result

T = TypeVar("T")
CONNECT_SECONDS = 5
QUERY_SECONDS = 60
RETRY_SECONDS = 8  # enough for a deadlock, or for a cluster to choose a new leader
_VANISHED = "Neo.ClientError.Statement.EntityNotFound"
_LOST_A_RACE = "Neo.ClientError.Schema.EquivalentSchemaRuleAlreadyExists"
_NO_DATABASE = "Neo.ClientError.Database.DatabaseNotFound"

# With no handler, Python would print each of the driver's retries before the error they end in.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Run(Protocol):
    def __call__(self, text: str, /, **params: Any) -> "list[Record]": ...


def statement(name: str, **names: str) -> str:
    """cypher/neo4j/NAME.cypher, with labels and the like, which cannot be parameters, put in."""
    text = cypher(f"neo4j/{name}")
    for placeholder, value in names.items():
        if not value.isidentifier():
            raise StoreError(f"{value!r} cannot be a {placeholder} in the graph")
        text = text.replace(f"__{placeholder.upper()}__", value)
    return text


class Connection:
    """A pool of connections to one database. Safe in any thread."""

    def __init__(self, address: Address, database: str | None) -> None:
        from neo4j import GraphDatabase
        from neo4j.exceptions import ConfigurationError

        self.address = address
        self.database = database or os.environ.get("NEO4J_DATABASE") or None
        self._closed = self._reached = False
        try:
            self._driver = GraphDatabase.driver(
                address.uri,
                auth=address.auth,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError):
            raise InputError(f"what follows '?' after {address.shown} is not valid") from None
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def _greet(self) -> None:
        # Not a managed transaction, whose retries would hide a wrong address for seconds.
        with self._explained(), self._driver.session(database=self.database) as session:
            summary = session.run("RETURN 1").consume()
        if summary.server.protocol_version < (5, 7):  # the Bolt version that came with 5.26
            raise StoreError(f"{self.address.shown} is older than Neo4j 5.26; upgrade it")
        self.release = tuple(map(int, re.findall(r"\d+", summary.server.agent.partition("/")[2])))
        self.database = summary.database  # naming it saves a look-up in every session
        self._reached = True

    def read(self, text: str, /, **params: Any) -> "list[Record]":
        with self._explained():
            return self._read(text, params)

    def query(
        self, text: str, params: Mapping[str, Any], most_rows: int | None = None
    ) -> list[dict[str, Any]]:
        """Read with a statement that may itself be at fault."""
        from neo4j import Query
        from neo4j.exceptions import BrokenRecordError, Neo4jError

        with self._explained():
            try:
                rows = self._read(Query(text, timeout=QUERY_SECONDS), params, most_rows)
                return [plain(dict(row)) for row in rows]
            except Neo4jError as error:
                code = error.code or ""
                if "TransactionTimedOut" in code:
                    raise QueryError(f"The query was stopped after {QUERY_SECONDS} s.") from None
                if ".Statement." in code or code.endswith("OutOfMemoryError"):
                    raise QueryError(f"The query failed: {_first_line(error)}") from None
                raise
            except (TypeError, ValueError, OverflowError, BrokenRecordError) as error:
                # A parameter that Neo4j has no type for, or a result that Python has none for.
                raise QueryError(f"The query failed: {_first_line(error)}") from None

    def _read(
        self,
        text: "str | Query",
        params: Mapping[str, Any],
        most_rows: int | None = None,
        *,
        attempts: int = 4,
    ) -> "list[Record]":
        from neo4j import RoutingControl
        from neo4j.exceptions import ClientError

        def fetch(result: "Result") -> "list[Record]":
            rows = list(result) if most_rows is None else result.fetch(most_rows + 1)
            if most_rows is not None and len(rows) > most_rows:
                raise too_many_rows(most_rows)
            return rows

        try:
            return self._driver.execute_query(
                text, dict(params), RoutingControl.READ, self.database, result_transformer_=fetch
            )
        except ClientError as error:
            # Reads take no locks, so a writer may delete a node between two steps of one.
            if error.code != _VANISHED or attempts == 1:
                raise
        return self._read(text, params, most_rows, attempts=attempts - 1)

    def write(self, work: Callable[[Run], T]) -> T:
        """Run `work` in one transaction, again if the failure may pass."""
        with self._explained():
            return self._write(work)

    def define(self, text: str) -> None:
        """Run a schema statement, which another process may be running at the same moment."""
        from neo4j.exceptions import ClientError

        with self._explained():
            try:
                self._write(lambda run: run(text))
            except ClientError as error:
                if error.code != _LOST_A_RACE:  # IF NOT EXISTS is tested before the lock is taken
                    raise

    def _write(self, work: Callable[[Run], T]) -> T:
        def attempt(transaction: "ManagedTransaction") -> T:
            return work(lambda text, /, **params: list(transaction.run(text, params)))

        bookmarks = self._driver.execute_query_bookmark_manager  # so that reads see this write
        with self._driver.session(database=self.database, bookmark_manager=bookmarks) as session:
            return session.execute_write(attempt)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._driver.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from neo4j.exceptions import DriverError, Neo4jError

        if self._closed:
            raise StoreError(f"the memory at {self.address.shown} is closed")
        try:
            yield
        except (DriverError, Neo4jError) as error:
            raise StoreError(self._explain(error)) from None
        except ValueError as error:
            if not str(error).startswith("Cannot resolve address"):  # drivers before 6.0
                raise
            raise StoreError(f"cannot reach Neo4j at {self.address.shown}: no such host") from None

    def _explain(self, error: Exception) -> str:
        from neo4j.exceptions import AuthError, DatabaseUnavailable, DriverError

        place, code = self.address.shown, getattr(error, "code", None) or ""
        advice = "pass auth=(user, password), or set NEO4J_USERNAME and NEO4J_PASSWORD"
        if isinstance(error, AuthError) and self.address.auth is None:
            return f"Neo4j at {place} needs a password: {advice}"
        if isinstance(error, AuthError):
            return f"authentication failed at {place}: wrong user name or password; {advice}"
        if code.endswith("AuthenticationRateLimit"):
            return (
                f"authentication failed at {place}: too many wrong passwords; wait, then {advice}"
            )
        if code == _NO_DATABASE:
            return f"Neo4j at {place} has no database {self.database!r}; see NEO4J_DATABASE"
        if code.endswith(("MemoryPoolOutOfMemoryError", "TransactionOutOfMemoryError")):
            return f"Neo4j at {place} has too little memory for this work; raise its heap size"
        if isinstance(error, DriverError | DatabaseUnavailable) and self._reached:
            return (
                f"lost the connection to Neo4j at {place}. Run this again when the server is "
                "back: what was stored is kept, and nothing is stored twice"
            )
        cause = _first_line(_root(error) if isinstance(error, DriverError) else error)
        if self.address.auth and self.address.auth[1]:
            cause = cause.replace(self.address.auth[1], "***")
        if isinstance(error, DriverError):
            return (
                f"cannot reach Neo4j at {place} ({cause}); check that it is running, the port, "
                "and whether it needs TLS (+s)"
            )
        return f"Neo4j at {place} failed: {cause} ({code})"


def _root(error: BaseException) -> BaseException:
    """The driver wraps "connection refused" and "certificate expired" in the same words."""
    if isinstance(error, BaseExceptionGroup):  # one for each address that was tried
        return _root(error.exceptions[0])
    return _root(error.__cause__) if error.__cause__ else error


def _first_line(error: BaseException) -> str:
    from neo4j.exceptions import Neo4jError

    text = error.message if isinstance(error, Neo4jError) else str(error)
    line = (text or type(error).__name__).strip().splitlines()[0].rstrip(":")
    # A syntax error lists every token that could have come next, and then gives the place.
    return line if len(line) <= 300 else f"{line[:200]} ... {line[-60:]}"
