"""One chat completion, asked for again while the server is busy."""

import logging
import os
import ssl
import time
from email.utils import parsedate_to_datetime

import httpx2

from engine.backend.settings import Backend
from engine.errors import EngineError

log = logging.getLogger(__name__)
ATTEMPTS = 6
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 60.0
CONNECT_SECONDS = 10.0
BUSY_STATUSES = (429, 500, 502, 503, 529)
TIMEOUT_STATUSES = (408, 504)
TOO_LARGE_STATUSES = (400, 413, 422)  # Servers differ in how they say that their context is too short.
CUT_OFF_REASONS = ("length", "content_filter", "abort")


class BackendFailed(EngineError):
    def __init__(self, backend: Backend, cause: str, remedy: str) -> None:
        super().__init__(f"The back end {backend.name} {cause}. Ask an administrator to {remedy}.")


class RequestTooLarge(BackendFailed):
    """A smaller request may succeed."""


class TimedOut(RequestTooLarge):
    def __init__(self, backend: Backend) -> None:
        cause = f"did not answer within {backend.timeout_seconds:g} seconds"
        super().__init__(backend, cause, "check the server, or raise timeout_seconds")


class ChatClient:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        # Text goes to the address that was set up and no other: not to a proxy, nor after a redirect.
        self._http = httpx2.Client(
            base_url=backend.url,
            headers=_authorisation(backend),
            timeout=httpx2.Timeout(backend.timeout_seconds, connect=CONNECT_SECONDS),
            follow_redirects=False,
            trust_env=False,
            verify=_trusted(backend),
        )

    def close(self) -> None:
        self._http.close()

    def complete(self, instruction: str, text: str) -> str | None:
        """The reply, or None if it was cut off."""
        messages = [{"role": "system", "content": instruction}, {"role": "user", "content": text}]
        response = self._post({"model": self.backend.model, "messages": messages, "temperature": 0})
        try:
            choice = response.json()["choices"][0]
            content, reason = choice["message"].get("content"), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise BackendFailed(
                self.backend,
                "did not answer with a chat completion",
                "check its url, which mostly ends in /v1",
            ) from error
        return content if isinstance(content, str) and reason not in CUT_OFF_REASONS else None

    def _post(self, body: dict[str, object]) -> httpx2.Response:
        for attempt in range(ATTEMPTS):
            wait = FIRST_WAIT_SECONDS * 2**attempt
            try:
                response = self._send(body)
            except httpx2.ReadTimeout as error:
                raise TimedOut(self.backend) from error
            except httpx2.RequestError as error:
                cause, remedy = f"could not be reached ({error})", "check its url, and that it is running"
            else:
                if response.status_code not in BUSY_STATUSES:
                    return self._checked(response)
                cause = f"answered {response.status_code} to the last of {ATTEMPTS} attempts"
                remedy = "check its load and its rate limit"
                wait = _wait_asked_for(response, wait)
            if attempt + 1 < ATTEMPTS:
                log.info("Asking the back end %s again in %g seconds.", self.backend.name, wait)
                time.sleep(wait)
        raise BackendFailed(self.backend, cause, remedy)

    def _send(self, body: dict[str, object]) -> httpx2.Response:
        """The client's own time-out starts again at each read, so a trickle would never reach it."""
        deadline, content = time.monotonic() + self.backend.timeout_seconds, bytearray()
        with self._http.stream("POST", "chat/completions", json=body) as response:
            for block in response.iter_raw():
                content += block
                if time.monotonic() > deadline:
                    raise TimedOut(self.backend)
        return httpx2.Response(response.status_code, headers=response.headers, content=bytes(content))

    def _checked(self, response: httpx2.Response) -> httpx2.Response:
        """The body of a refusal is left out of the message, for it may quote the key."""
        status = response.status_code
        if response.is_success:
            return response
        if status in TIMEOUT_STATUSES:
            raise RequestTooLarge(self.backend, f"timed out ({status})", "check the server")
        if status in TOO_LARGE_STATUSES:
            raise RequestTooLarge(self.backend, f"answered {status}", "check its model and context length")
        remedy = "check its API key" if status in (401, 403) else "check its url and model"
        raise BackendFailed(self.backend, f"answered {status}", remedy)


def _trusted(backend: Backend) -> ssl.SSLContext | bool:
    try:
        return ssl.create_default_context(cafile=backend.ca_file) if backend.ca_file else True
    except OSError as error:
        raise BackendFailed(backend, "has no readable certificates", "check its ca_file") from error


def _authorisation(backend: Backend) -> dict[str, str]:
    if not (variable := backend.api_key_variable):
        return {}
    key = os.environ.get(variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise BackendFailed(backend, "has no usable API key", "set the variable that api_key_variable names")
    return {"Authorization": f"Bearer {key}"}


def _wait_asked_for(response: httpx2.Response, otherwise: float) -> float:
    """Retry-After is a number of seconds or a date."""
    asked = response.headers.get("Retry-After", "")
    try:
        seconds = int(asked) if asked.isdecimal() else parsedate_to_datetime(asked).timestamp() - time.time()
    except ValueError:
        return otherwise
    return min(max(seconds, 0), LONGEST_WAIT_SECONDS)
