"""`Memory`'s methods and results, from a graphmem service. No model or store is loaded."""

import json
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import httpx2
from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_json

from graphmem import arguments
from graphmem.errors import GraphmemError, GraphmemWarning, InputError, ModelError, StoreError
from graphmem.ingest.turns import is_pair
from graphmem.memory import PathLike
from graphmem.routes import EXPORT, WARNING_HEADER, Blocking, Failure, Route, Routes
from graphmem.store.output import replacing

DEFAULT_URL = "http://127.0.0.1:8000"
_ERRORS = {
    "bad_input": InputError,
    "too_large": InputError,
    "store": StoreError,
    "model": ModelError,
}


class ServiceError(GraphmemError):
    """The service refused the key, or failed. `status` is the HTTP status."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Client(Routes, Blocking):
    """Threads may share one. A call with no `user_id` is for the key's user, if it has one."""

    def __init__(self, url: str = DEFAULT_URL, *, key: str, timeout: float | None = 300) -> None:
        self._http = httpx2.Client(**_options(url, key, timeout))

    def export(self, path: PathLike, *, user_id: str | None = None) -> int:
        """Write a user's log as JSON Lines. Returns the number of messages."""
        return _save(path, self._send(EXPORT, user_id=user_id))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, route: Route[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return route.result.validate_json(self._send(route, *args, **kwargs).content)

    def _send(self, route: Route[..., Any], /, *args: Any, **kwargs: Any) -> httpx2.Response:
        with _reaching(self._http.base_url):
            return _checked(self._http.post(route.path, **_request(route, args, kwargs)))


class AsyncClient(Routes):
    """`Client` for asyncio."""

    def __init__(self, url: str = DEFAULT_URL, *, key: str, timeout: float | None = 300) -> None:
        self._http = httpx2.AsyncClient(**_options(url, key, timeout))
        self.blocking = Client(url, key=key, timeout=timeout)  # for code that cannot await

    async def export(self, path: PathLike, *, user_id: str | None = None) -> int:
        """Write a user's log as JSON Lines. Returns the number of messages."""
        return _save(path, await self._send(EXPORT, user_id=user_id))

    async def close(self) -> None:
        self.blocking.close()
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(self, route: Route[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return route.result.validate_json((await self._send(route, *args, **kwargs)).content)

    async def _send(self, route: Route[..., Any], /, *args: Any, **kwargs: Any) -> httpx2.Response:
        with _reaching(self._http.base_url):
            return _checked(await self._http.post(route.path, **_request(route, args, kwargs)))


def _options(url: str, key: str, timeout: float | None) -> dict[str, Any]:
    key = arguments.identifier(key, "key").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("key is not one that `graphmem keys create` printed")
    return {"base_url": url, "headers": {"Authorization": f"Bearer {key}"}, "timeout": timeout}


def _request(route: Route[..., Any], args: Any, kwargs: Any) -> dict[str, Any]:
    given = route.signature.bind_partial(*args, **kwargs).arguments
    given = {name: value for name, value in given.items() if value is not None}
    if local := [name for name, value in given.items() if callable(value)]:
        raise InputError(f"{local[0]}= is a function, which cannot be sent to a service")
    if route.access == "upload":
        files = given.pop(next(iter(route.signature.parameters)), [])
        return {
            "files": [
                ("file", _file(f)) for f in (files if isinstance(files, list | tuple) else [files])
            ],
            "data": {k: _json(v) if isinstance(v, Mapping) else str(v) for k, v in given.items()},
        }
    if isinstance(turn := given.get("messages"), tuple) and is_pair(list(turn)):
        given["messages"] = [turn]  # JSON would make two messages of ("user", "Hi")
    return {"content": _json(given), "headers": {"Content-Type": "application/json"}}


def _json(value: Any) -> bytes:
    try:
        return to_json(value, by_alias=False, fallback=dict)  # for a Mapping that is not a dict
    except (PydanticSerializationError, TypeError, ValueError) as error:
        raise InputError(f"an argument cannot be sent as JSON: {error}") from None


def _file(source: Any) -> tuple[str, bytes | str]:
    if hasattr(source, "read"):
        return Path(str(getattr(source, "name", "the stream"))).name, source.read()
    path = arguments.path(source, "a source")
    if path.is_dir():
        raise InputError(f"{path} is a folder; zip it to send it to a service")
    try:
        return path.name, path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _save(path: PathLike, export: httpx2.Response) -> int:
    with replacing(arguments.path(path, "path")) as draft:
        draft.write_bytes(export.content)
    return int(export.headers["Graphmem-Messages"])


@contextmanager
def _reaching(url: httpx2.URL) -> Iterator[None]:
    try:
        yield
    except httpx2.TransportError as error:
        cause = str(error) or type(error).__name__
        raise StoreError(
            f"no answer from the service at {url.copy_with(userinfo=b'')}: {cause}"
        ) from None


def _checked(response: httpx2.Response) -> httpx2.Response:
    for warning in json.loads(response.headers.get(WARNING_HEADER, "[]")):
        warnings.warn(warning, GraphmemWarning, stacklevel=4)
    if response.is_success:
        return response
    status = response.status_code
    try:
        problem = Failure.model_validate_json(response.content).error
    except ValidationError:  # from a proxy, or from some other program
        raise ServiceError(f"HTTP {status} {response.reason_phrase}", status) from None
    kind = _ERRORS.get(problem.code)
    raise kind(problem.message) if kind else ServiceError(problem.message, status)
