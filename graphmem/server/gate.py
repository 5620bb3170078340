"""What every request passes through: its key, the limits, the metrics and the log."""

import json
import math
import time
from base64 import b64decode
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Histogram
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem.errors import StoreError
from graphmem.memory import DEFAULT_USER
from graphmem.routes import WARNING_HEADER
from graphmem.server.failures import failure, log
from graphmem.server.keys import Key, find_key
from graphmem.store.embedded import EmbeddedStore
from graphmem.store.interface import Store

OPEN = ("/health", "/openapi.json")
PAGE = "/v1/timeline.html"
_warned: ContextVar[list[str] | None] = ContextVar("warned", default=None)


@dataclass(frozen=True)
class Limits:
    megabytes: int = 32  # of one body
    rate: int = 12_000  # requests a minute, for each key on each worker


def keep_warning(message: Warning | str, category: type, *_: object, **__: object) -> None:
    """In place of `warnings.showwarning`: a warning may quote a text, so its caller gets it."""
    if (warned := _warned.get()) is None:
        log.warning("%s outside a request", category.__name__)
    elif len(warned) < 8:
        warned.append(str(message)[:300])


def tenant(request: Request, user_id: str | None, *, writes: bool = False) -> str:
    """The user that a request acts for, if its key allows that."""
    key: Key = request.state.key
    if user_id is None:
        user_id = key.users[0] if key.users and len(key.users) == 1 else DEFAULT_USER
    if not user_id:
        raise HTTPException(422, "user_id is empty")
    if not key.allows(user_id):
        raise HTTPException(403, f"this key is not for the user {user_id[:200]!r}")
    if writes and key.read_only:
        raise HTTPException(403, "this key is read-only")
    return user_id


async def look_up(store: Store, secret: str) -> Key | None:
    """The caller is not known yet, so only the log is told where the store is."""
    try:
        if isinstance(store, EmbeddedStore):  # it waits for no writer, and a thread costs more
            return find_key(store, secret)
        return await run_in_threadpool(find_key, store, secret)
    except StoreError as error:
        log.error("%s", error)
        raise StoreError("the store cannot be reached") from None


class Gate:
    """The key is checked before any of the body is read."""

    def __init__(
        self, app: ASGIApp, store: Store, limits: Limits, registry: CollectorRegistry
    ) -> None:
        self._app, self._store, self._limits = app, store, limits
        self._minutes: dict[str, tuple[float, int]] = {}  # by key: its end, and the requests in it
        self._seconds = Histogram(
            "graphmem_request_seconds", "Time to answer", ["route", "status"], registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, key_id, status, size = time.perf_counter(), "-", 0, 0
        warned: list[str] = []
        _warned.set(warned)

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        async def send_with_warnings(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                if warned:
                    MutableHeaders(scope=message)[WARNING_HEADER] = json.dumps(warned)
            await send(message)

        try:
            if scope["path"] not in OPEN:
                headers = Headers(scope=scope)
                key = await self._key(headers, is_page=scope["path"] == PAGE)
                key_id, scope.setdefault("state", {})["key"] = key.id, key
                self._check_rate(key)
                self._check_size(int(headers.get("content-length", 0)))
            await self._app(scope, receive_within_limit, send_with_warnings)
        except Exception as error:
            response = failure(error)
            if not status:
                await response(scope, receive, send_with_warnings)
        # The route's own path, since the request's path and query are the caller's text.
        route, seconds = getattr(scope.get("route"), "path", "-"), time.perf_counter() - began
        self._seconds.labels(route, status).observe(seconds)
        log.info("%s %d %.1fms key=%s", route, status, seconds * 1000, key_id)

    async def _key(self, headers: Headers, *, is_page: bool) -> Key:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        # A browser asks for the page's key as a password. It then sends that unasked, on behalf
        # of any site, so no other route takes one.
        if is_page and scheme.lower() == "basic":
            with suppress(ValueError):
                scheme, secret = "bearer", b64decode(secret).decode().partition(":")[2]
        key = await look_up(self._store, secret.strip())
        if key is None or scheme.lower() != "bearer":
            challenge = {"WWW-Authenticate": 'Basic realm="graphmem"' if is_page else "Bearer"}
            cause = "send a key from `graphmem keys create` as Authorization: Bearer KEY"
            raise HTTPException(401, cause, challenge)
        return key

    def _check_rate(self, key: Key) -> None:
        now = time.monotonic()
        end, made = self._minutes.get(key.id, (now, 0))
        end, made = self._minutes[key.id] = (end, made + 1) if now < end else (now + 60, 1)
        if made > self._limits.rate:
            cause = f"a key may make {self._limits.rate:,} requests a minute"
            raise HTTPException(429, cause, {"Retry-After": str(math.ceil(end - now))})

    def _check_size(self, size: int) -> None:
        if size > self._limits.megabytes * 2**20:
            raise HTTPException(
                413, f"a body may have {self._limits.megabytes} MB; send it in parts"
            )
