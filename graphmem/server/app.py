"""The application: the table of routes, files in and out, MCP, health and metrics."""

import asyncio
import inspect
import io
import json
import os
import tempfile
import warnings
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Body, FastAPI, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, PlainTextResponse
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from pydantic_core import PydanticSerializationError, to_jsonable_python
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from graphmem.agent import Tools
from graphmem.agent.server import READ_ONLY, build_server
from graphmem.errors import GraphmemWarning, InputError
from graphmem.memory import Memory
from graphmem.memory.browsing import page
from graphmem.routes import EXPORT, ROUTES, Failure, Route, Routes
from graphmem.server.bodies import request_model
from graphmem.server.failures import DOCUMENTED, failure
from graphmem.server.gate import OPEN, Gate, Limits, keep_warning, look_up, tenant
from graphmem.server.page import add_page

T = TypeVar("T")
THREADS = 8  # calls at work in one process; more would only take turns at the interpreter
_FORGETTABLE = ("session_id", "message_id", "fact_id", "entity")


def create_app(memory: Memory, limits: Limits | None = None) -> FastAPI:
    """The service for an open memory, which it closes when it stops."""
    limits = limits or Limits()
    mcp, registry, threads = _Mcp(memory, limits), CollectorRegistry(), ThreadPoolExecutor(THREADS)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with memory, threads, warnings.catch_warnings():
            warnings.simplefilter("always", GraphmemWarning)
            warnings.showwarning = keep_warning
            async with mcp.manager.run():
                yield

    async def run(work: Callable[..., T], *args: Any) -> T:
        call = partial(copy_context().run, work, *args)
        return await asyncio.get_running_loop().run_in_executor(threads, call)

    def endpoint(route: Route[..., Any], respond: Callable[..., Response]) -> Callable[..., Any]:
        async def call(request: Request, body: Any) -> Response:
            return await run(respond, memory, route, _arguments(request, route, body))

        place = Form(media_type="multipart/form-data") if route.access == "upload" else Body()
        call.__annotations__["body"] = Annotated[request_model(route), place]
        call.__name__, call.__doc__ = route.name, inspect.getdoc(route.function)
        return call

    keyed = APIRouter(responses=DOCUMENTED)
    for route in ROUTES:
        result = route.signature.return_annotation
        keyed.post(route.path, response_model=result)(endpoint(route, _result))
    lines = {"content": {"application/x-ndjson": {"schema": {"type": "string"}}}}
    keyed.post(EXPORT.path, response_class=Response, responses={200: lines})(
        endpoint(EXPORT, _export)
    )

    add_page(keyed, memory, run, endpoint)

    @keyed.get("/v1/tools")
    def tools() -> list[dict[str, Any]]:
        """The memory tools, for the `tools` of a chat completion."""
        return Tools.schemas()

    @keyed.get("/metrics", response_class=PlainTextResponse)
    def metrics() -> bytes:
        """For Prometheus, summed over the workers."""
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(registry)
        return generate_latest(MultiProcessCollector(None))  # type: ignore[no-untyped-call]

    app = FastAPI(
        title="graphmem",
        version=version("graphmem"),
        docs_url=None,  # these pages would load their scripts from another site
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name.rstrip("_"),
        exception_handlers=dict.fromkeys((HTTPException, RequestValidationError), _on_error),
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )

    @app.get("/health", responses={503: {"model": Failure}})
    async def health() -> dict[str, str]:
        """Whether the store can be read."""
        await look_up(memory.store, "")
        return {"status": "ok"}

    app.include_router(keyed)
    app.add_route("/mcp", mcp)  # type: ignore[arg-type]
    app.add_middleware(Gate, memory.store, limits, registry)
    app.openapi = cache(partial(_with_keys, app.openapi))  # type: ignore[method-assign]
    return app


def _with_keys(describe: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The gate checks the key, so a dependency that declared it would only slow each request."""
    schema = describe()
    schema["components"]["securitySchemes"] = {"HTTPBearer": {"type": "http", "scheme": "bearer"}}
    for path in schema["paths"].keys() - set(OPEN):
        for operation in schema["paths"][path].values():
            operation["security"] = [{"HTTPBearer": []}]
    return schema


async def _on_error(_: Request, error: Exception) -> Response:
    return failure(error)


def _arguments(request: Request, route: Route[..., Any], body: Any) -> dict[str, Any]:
    given = {name: getattr(body, name) for name in body.model_fields_set}
    if route is Routes.users:
        return given | {"key": request.state.key}
    writes = route.access != "read" or (route is Routes.call_tool and body.name not in READ_ONLY)
    given["user_id"] = tenant(request, body.user_id, writes=writes)
    if route is Routes.forget and all(given.get(name) is None for name in _FORGETTABLE):
        whole = Routes.forget_user.path
        raise InputError(f"give one of {', '.join(_FORGETTABLE)}; {whole} erases a whole user")
    return given


def _result(memory: Memory, route: Route[..., Any], given: dict[str, Any]) -> Response:
    if route is Routes.import_:
        result = _import(memory, given["file"], given["user_id"])
    elif route is Routes.users:
        own = filter(given["key"].allows, memory.users())
        result = list(own)[page(given.get("limit"), given.get("offset", 0))]
    elif route.access == "upload":
        result = route.function(memory, [_stream(each) for each in given.pop("file")], **given)
    else:
        result = route.function(memory, **given)
    try:
        body = route.result.dump_json(result)
    except PydanticSerializationError:  # a lone surrogate, which only `json` will escape
        body = json.dumps(route.result.dump_python(result), default=to_jsonable_python).encode()
    return Response(body, media_type="application/json")


def _stream(upload: Any) -> io.BytesIO:
    """Its name is only for messages: nothing is opened by it."""
    stream = io.BytesIO(upload.file.read())
    stream.name = upload.filename or "the upload"
    return stream


def _import(memory: Memory, uploads: list[Any], user_id: str) -> Any:
    if len(uploads) > 1:
        raise InputError("import takes one file")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export")
        path.write_bytes(uploads[0].file.read())
        try:
            return memory.import_(path, user_id=user_id)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the upload")) from None


def _export(memory: Memory, _: Route[..., Any], given: dict[str, Any]) -> Response:
    folder = tempfile.TemporaryDirectory()  # also removed when collected, should the caller leave
    path = Path(folder.name, "export.jsonl")
    headers = {"Graphmem-Messages": str(memory.export(path, **given))}
    return FileResponse(path, 200, headers, "application/x-ndjson", BackgroundTask(folder.cleanup))


class _Mcp:
    """It keeps no session, so any worker can take any request."""

    def __init__(self, memory: Memory, limits: Limits) -> None:
        self._memory = memory
        self.manager = StreamableHTTPSessionManager(
            build_server(lambda context: context.request.state.tools),
            json_response=True,
            stateless=True,
            max_request_body_size=limits.megabytes * 2**20,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        user_id = tenant(request, request.query_params.get("user_id"))
        request.state.tools = Tools(self._memory, user_id=user_id), request.state.key.read_only
        await self.manager.handle_request(scope, receive, send)
