"""The one shape of error. A cause goes to the caller and never to the log: it may quote a text."""

import logging
import traceback
from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from graphmem.errors import GraphmemError, ModelError, StoreError
from graphmem.routes import Failure, Problem
from graphmem.store.encoding import valid_text

log = logging.getLogger("uvicorn.error")

_STATUSES = {
    401: ("bad_key", "The key is missing, wrong or revoked."),
    403: ("forbidden", "The key is for another user, or is read-only."),
    413: ("too_large", "The body is over the limit."),
    422: ("bad_input", "An argument cannot be used. Nothing was stored."),
    429: ("rate_limit", "The key has made too many requests. See Retry-After."),
    503: ("store", "The store, or with the code `model` a model, cannot be used."),
}
_CODES = {404: "not_found", 405: "bad_method"} | {s: code for s, (code, _) in _STATUSES.items()}
_CONTENT = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"content": _CONTENT, "description": meaning}
    for status, (_, meaning) in _STATUSES.items()
}


def failure(error: Exception) -> Response:
    match error:
        case HTTPException():  # a form that cannot be parsed comes as 400
            status = 422 if error.status_code == 400 else error.status_code
            return _response(status, error.detail, headers=error.headers)
        case RequestValidationError():
            return _response(422, _first_problem(error))
        case ClientDisconnect():
            return _response(422, "the body was cut short")
        case StoreError():
            return _response(503, str(error))
        case ModelError():
            return _response(503, str(error), code="model")
        case GraphmemError():
            return _response(422, str(error))
    frames = "".join(traceback.format_tb(error.__traceback__, -10))
    log.error("unexpected %s\n%s", type(error).__name__, frames.rstrip())
    return _response(500, "a bug in graphmem; the service's log shows where", code="internal")


def _first_problem(error: RequestValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return f"the body is not valid JSON: {problem['ctx']['error']}"
    if len(problem["loc"]) == 1:
        return "the body must be a JSON object, sent with Content-Type: application/json"
    return f"{'.'.join(map(str, problem['loc'][1:]))[:200]}: {problem['msg']}"


def _response(
    status: int, message: str, *, code: str = "", headers: Mapping[str, str] | None = None
) -> Response:
    problem = Problem(code=code or _CODES[status], message=valid_text(message))
    return Response(Failure(error=problem).model_dump_json(), status, headers, "application/json")
