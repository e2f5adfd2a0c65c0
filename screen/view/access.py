"""Who may open the page and the WebSocket."""

import ipaddress
import secrets
from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler


@dataclass(frozen=True)
class Access:
    page_token: str | None = None
    """Opens everything, and so shows every caller's speech. None lets anybody in."""
    stream_token: str | None = None
    """Opens only /stream, where a program sees its own streams."""
    hosts: tuple[str, ...] = ()
    """The names by which the server may be called, besides localhost."""
    origins: tuple[str, ...] = ()
    """The other sites whose pages may call it."""

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # Any site can point a name of its own at this machine, but not an address.
        if not self._knows(host := _host_name(request)):
            raise web.HTTPForbidden(
                text=f"this server is not called {host!r}; start it with --allow-host to allow that\n"
            )
        origin = request.headers.get("Origin")
        if origin and origin.partition("://")[2] != request.host and origin not in self.origins:
            raise web.HTTPForbidden(
                text="pages of other sites may not call this server, unless --allow-origin names them\n"
            )
        given = request.query.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.page_token and not _is(given, self.page_token):
            if not _is(given, self.stream_token):
                raise web.HTTPUnauthorized(text="give the token: ?token=..., or the header Authorization: Bearer ...\n")
            if request.path != "/stream":
                raise web.HTTPUnauthorized(text="this token opens only /stream; the page has one of its own\n")
        return await handler(request)

    def _knows(self, host: str) -> bool:
        try:
            return host in ("localhost", *map(str.lower, self.hosts)) or bool(ipaddress.ip_address(host))
        except ValueError:
            return False


def _is(given: str, token: str | None) -> bool:
    return token is not None and secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _host_name(request: web.Request) -> str:
    try:
        return request.url.host or ""
    except ValueError:
        return request.host
