"""One OpenAI-compatible server. Every way that a call can fail becomes a ModelError."""

import os
import re
import threading
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from graphmem.errors import InputError, ModelError

if TYPE_CHECKING:
    from openai import OpenAI

T = TypeVar("T")
# A long import must not wait out a time-out for each of its batches.
FAILURES_BEFORE_PAUSE = 3
PAUSE_SECONDS = 30.0
# Servers share no code for this, so it goes by their words.
_TOO_LARGE = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|request too large"
    r"|input token(s exceed| count)",
    re.IGNORECASE,
)


class RejectedError(ModelError):
    """The server is up, and would not take the request as it was written."""


class TooLargeError(ModelError):
    """The request or its reply did not fit the model or the time, so a smaller one may do."""


class ContextLengthError(RejectedError, TooLargeError):
    """The server refused the request for its length."""


class RateLimitError(ModelError):
    def __init__(self, cause: str, seconds: float | None) -> None:
        super().__init__(f"rate limited: {cause}")
        self.seconds = seconds  # how long the server asks to be left


class Endpoint:
    def __init__(
        self, *, base_url: str | None, api_key: str | None, timeout: float, retries: int
    ) -> None:
        self._base_url = base_url or os.environ.get("GRAPHMEM_LLM_BASE_URL") or None
        if self._base_url and not self._base_url.startswith(("http://", "https://")):
            raise InputError("base_url must begin with http:// or https://")
        self._api_key = api_key or os.environ.get("GRAPHMEM_LLM_API_KEY") or None
        self._timeout = timeout
        self._retries = retries
        self._failures = 0
        self._paused_until = 0.0
        self._counting = threading.Lock()
        self.tokens_used = 0

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import OpenAI

        # OPENAI_API_KEY belongs with OPENAI_BASE_URL, and is never sent to a server named here.
        key = self._api_key or (None if self._base_url else os.environ.get("OPENAI_API_KEY"))
        url = self._base_url or os.environ.get("OPENAI_BASE_URL") or None
        if not key and not url:
            raise ModelError("there is no key: set OPENAI_API_KEY, or GRAPHMEM_LLM_BASE_URL")
        return OpenAI(
            base_url=url, api_key=key or "none", timeout=self._timeout, max_retries=self._retries
        )

    def call(self, request: "Callable[[OpenAI], T]") -> T:
        import openai

        if time.monotonic() < self._paused_until:
            raise ModelError("its last calls failed, so it is left alone for a while")
        try:
            response = request(self._client)
        except openai.APIStatusError as error:
            cause = f"HTTP {error.status_code}, {self._detail(error.body)}"
            if error.status_code == 413 or _TOO_LARGE.search(cause):
                raise ContextLengthError(cause) from None
            if error.status_code == 429 and error.code != "insufficient_quota":  # that is a bill
                raise RateLimitError(cause, _retry_after(error.response.headers)) from None
            if error.status_code in (400, 415, 422, 501) or "response_format" in cause:
                raise RejectedError(cause) from None
            raise self._failed(cause) from None
        except openai.APITimeoutError:
            raise self._failed(f"no reply within {self._timeout:g} s", TooLargeError) from None
        except openai.APIConnectionError:
            raise self._failed(f"cannot connect to {self._client.base_url.host}") from None
        except (openai.OpenAIError, ValueError, TypeError, AttributeError):
            raise self._failed("the reply is not in OpenAI's format") from None
        self._failures = 0
        spent = getattr(getattr(response, "usage", None), "total_tokens", None)
        with self._counting:
            self.tokens_used += spent if isinstance(spent, int) else 0
        return response

    def pause(self) -> None:
        self._paused_until = time.monotonic() + PAUSE_SECONDS

    def _failed(self, cause: str, kind: type[ModelError] = ModelError) -> ModelError:
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_PAUSE:
            self.pause()
        return kind(cause)

    def _detail(self, body: object) -> str:
        text = str(body.get("message", body) if isinstance(body, dict) else body or "no reason")
        if len(self._client.api_key) > 8:  # some servers repeat the key that they refuse
            text = text.replace(self._client.api_key, "[key]")
        return " ".join(text.split())[:200]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in ("retry-after-ms", 0.001), ("retry-after", 1.0):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    return None
