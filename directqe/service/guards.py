"""What a request must pass before its body is parsed: its token or its host, its size, and room in the queue."""

import ipaddress
import secrets
from dataclasses import dataclass

from starlette.datastructures import URL, Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2**20
MAX_REQUESTS = 128  # that are being read, waiting or being scored
_TOO_LARGE = f"A request's body may have at most {MAX_BODY_BYTES:,} bytes."


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def busy() -> HTTPException:
    return HTTPException(503, "The queue is full. Try again soon.", {"Retry-After": "1"})


@dataclass
class Guard:
    """ASGI middleware for the requests that cost something, which are those that POST."""

    app: ASGIApp
    token: str | None
    _requests: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            await self.app(scope, receive, send)
        elif refusal := self._refusal(scope):
            await JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)(scope, receive, send)
        else:
            self._requests += 1
            try:
                await self.app(scope, _limited(receive), send)
            finally:
                self._requests -= 1

    def _refusal(self, scope: Scope) -> HTTPException | None:
        headers = Headers(scope=scope)
        given = headers.get("authorization", "").encode("latin-1")
        if self.token and not secrets.compare_digest(given, f"Bearer {self.token}".encode()):
            return HTTPException(401, "Send the header `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})
        if not self.token and not is_loopback(URL(scope=scope).hostname):  # a web page can point its own name at us
            return HTTPException(403, "With no token set, the service must be called as localhost.")
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return HTTPException(413, _TOO_LARGE)
        return busy() if self._requests >= MAX_REQUESTS else None


def _limited(receive: Receive) -> Receive:
    """For a body that does not state its length."""
    size = 0

    async def receive_within_limit() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return receive_within_limit
