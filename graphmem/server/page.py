"""The timeline's page, and the few calls that it may make."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from graphmem.memory import Memory
from graphmem.model.graph import Fact
from graphmem.model.results import Answer
from graphmem.routes import Route, Routes
from graphmem.server.bodies import request_model
from graphmem.server.gate import PAGE, tenant
from graphmem.upkeep.correcting import SOURCE
from graphmem.viz import page
from graphmem.viz.style import plain
from graphmem.viz.timeline import page_data

_CALLS: dict[str, Route[..., Any]] = {
    route.name: route
    for route in (Routes.ask, Routes.retract, Routes.correct, Routes.merge, Routes.undo)
}
_CALL_HEADER = "Graphmem-Call"
_PRIVATE = {"Cache-Control": "no-store", "Content-Security-Policy": "frame-ancestors 'none'"}


def add_page(
    router: APIRouter,
    memory: Memory,
    run: Callable[..., Awaitable[Any]],
    endpoint: Callable[..., Callable[[Request, Any], Awaitable[Response]]],
) -> None:
    """`endpoint` makes a route's own handler, which checks the key's user and its rights."""
    handlers = {name: endpoint(route, _respond) for name, route in _CALLS.items()}

    @router.get(PAGE, response_class=HTMLResponse)
    async def timeline_page(
        request: Request,
        user_id: str | None = None,
        entity: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> Response:
        """A user's timeline. In a browser, give the key as the password."""
        user = tenant(request, user_id)
        service = {"user": user, "writes": not request.state.key.read_only}

        def draw() -> str:
            timeline = memory.timeline(user_id=user, entity=entity, since=since, until=until)
            return page.html(page_data(timeline) | {"service": service})

        return HTMLResponse(await run(draw), headers=_PRIVATE)

    # The browser keeps the key and sends it to this address, so the script never holds it. It
    # would also send it for another site's form, but only this site's script can add a header.
    @router.post(PAGE, include_in_schema=False)
    async def page_call(request: Request, arguments: Annotated[dict[str, Any], Body()]) -> Response:
        name = request.headers.get(_CALL_HEADER, "")
        if name not in _CALLS:
            raise HTTPException(403, f"{_CALL_HEADER} must be one of {', '.join(_CALLS)}")
        try:
            body = request_model(_CALLS[name]).model_validate(arguments)
        except ValidationError as error:
            problems = [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
            raise RequestValidationError(problems) from None
        return await handlers[name](request, body)


def _respond(memory: Memory, route: Route[..., Any], given: dict[str, Any]) -> Response:
    """An answer in the page's terms, or the id that undoes an edit."""
    match result := route.function(memory, **given):
        case Answer():
            shown = result.model_dump(include={"known", "confidence"})
            shown["text"] = plain(result.text)
            shown["quotes"] = list(map(page.quote, result.evidence))
            return JSONResponse(shown | {"path": page.fact_items(result.path)})
        case Fact():  # a correction is logged as a message that has its edit's id
            own = [each for each in result.evidence if each.speaker == SOURCE]
            return JSONResponse({"edit": max(own, key=lambda each: each.said_at).message_id})
    return JSONResponse({"edit": result.id})
