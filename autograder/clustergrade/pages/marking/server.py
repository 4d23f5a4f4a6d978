"""The marking page's server: loopback only, with a marker's key in every request for data."""

import asyncio
import gc
import inspect
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import sqlalchemy.exc
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from ...core.errors import UserError
from ...core.files import digest
from ...gradebook.manual import Conflict
from ...gradebook.markers import Markers
from ..rendering import templates
from . import protocol
from .changes import MarkingChanges
from .parts import MarkingParts
from .review import choose_file
from .views import Json, MarkingViews

MAX_REQUEST = 2**20
_TIME_TO_READ_REQUESTS = 0.002  # seconds
_NO_ENTRY = "This address is incomplete, or was withdrawn. Ask for the one that `mark` prints."


def application(parts: MarkingParts, markers: Markers, regrade: Callable[[str], None]) -> Starlette:
    """`regrade` grades one student again. It is called in another thread, and may take a while."""
    views, changes = MarkingViews(parts), MarkingChanges(parts)

    one_at_a_time = asyncio.Lock()

    def after_saves(act: Callable[[str, Any], Json]) -> Callable[[str, Any], Awaitable[Json]]:
        """Showing takes longer than saving, so let any saves that have arrived go first."""

        async def in_turn(marker: str, asked: Any) -> Json:
            async with one_at_a_time:
                await asyncio.sleep(_TIME_TO_READ_REQUESTS)
                return act(marker, asked)

        return in_turn

    def change(marker: str, asked: protocol.Change) -> Json:
        can_undo = changes.change(marker, asked)
        return {"can_undo": can_undo, "card": views.card(marker, asked.card)}

    async def choose(marker: str, asked: protocol.ChooseFile) -> None:
        with parts.mark_store.engine.connect() as db:
            student = changes.as_shown(db, marker, asked.card).answer.student
        choose_file(parts, student, asked.file, marker)
        await run_in_threadpool(regrade, student)

    def api(name: str, shape: type, act: Callable[[str, Any], Any]) -> Route:
        """Return a route that decodes the request's body as `shape`, and replies with `act`'s JSON."""

        # `act` runs in the server's one thread, so no two requests use the database at once.
        async def respond(request: Request) -> Response:
            try:
                marker = markers.with_key(request.headers.get("x-key", ""))
                if marker is None or _from_another_site(request):
                    return _refusal(403, _NO_ENTRY)
                if int(request.headers.get("content-length", MAX_REQUEST)) >= MAX_REQUEST:
                    return _refusal(413, "That is too long to save.")
                reply = act(marker, msgspec.json.decode(await request.body(), type=shape))
                return JSONResponse((await reply if inspect.isawaitable(reply) else reply) or {})
            except Conflict as error:
                return _refusal(409, str(error))
            except (UserError, msgspec.DecodeError, ClientDisconnect) as error:
                return _refusal(400, str(error))
            except KeyError:
                return _refusal(404, "There is no such question or student.")
            except sqlalchemy.exc.OperationalError as error:
                return _refusal(503, f"The gradebook cannot be used: {error.orig}.")

        return _under_any_prefix(f"api/{name}", respond, "POST")

    async def page(request: Request) -> Response:
        marker = markers.with_key(request.query_params.get("key", ""))
        if marker is None:
            return PlainTextResponse(_NO_ENTRY, 403)
        nonce = secrets.token_hex(16)
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
            "img-src data:; connect-src 'self'; frame-ancestors 'self'; form-action 'none'"
        )
        template = templates("marking").get_template("page.html")
        html = template.render(
            assignment=parts.assignment,
            marker=marker,
            # Several courses and markers may use one browser and one port in turn.
            storage=digest([parts.course.root, parts.assignment.name, marker]),
            first_view=views.first_view(marker),
            nonce=nonce,
        )
        headers = {
            "content-security-policy": policy,
            "referrer-policy": "same-origin",
            "cache-control": "no-store",
        }
        return HTMLResponse(html, headers=headers)

    return Starlette(
        routes=[
            api("open", protocol.Open, after_saves(views.open)),
            api("refresh", protocol.Refresh, after_saves(views.refresh)),
            api("leave", protocol.FromTab, views.leave),
            api("change", protocol.Change, change),
            api("undo", protocol.Undo, changes.undo),
            api("rubric", protocol.EditRubric, changes.edit_rubric),
            api("file", protocol.ChooseFile, choose),
            *_scripts(),
            _under_any_prefix("", page, "GET"),
        ]
    )


def _refusal(status: int, why: str) -> Response:
    return JSONResponse({"error": why}, status)


def _from_another_site(request: Request) -> bool:
    """Whether the browser says that a page on some other site made this request."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    hosts = (request.headers.get("host"), request.headers.get("x-forwarded-host"))
    return origin is not None and urlsplit(origin).netloc not in hosts


def _scripts() -> list[Route]:
    """Return a route for each of the page's scripts. They hold no data, so they need no key."""

    def route(name: str, source: bytes) -> Route:
        async def respond(_: Request) -> Response:
            headers = {"cache-control": "no-store"}
            return Response(source, media_type="text/javascript", headers=headers)

        return _under_any_prefix(f"scripts/{name}", respond, "GET")

    scripts = Path(__file__).with_name("scripts").glob("*.js")
    return [route(script.name, script.read_bytes()) for script in scripts]


def _under_any_prefix(
    path: str, respond: Callable[[Request], Awaitable[Response]], method: str
) -> Route:
    """Return a route for any URL that ends in `path`.

    A proxy, such as JupyterHub's, may or may not strip its own part of the path.
    """
    return Route("/{prefix:path}" + path, respond, methods=[method])


def listen(port: int) -> socket.socket:
    """Open a port on loopback, or any that is free if `port` is 0."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UserError(
            f"Port {port} cannot be used ({error.strerror}); choose another with --port."
        ) from None
    # Without this, TCP holds each small reply back for about 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: Starlette) -> uvicorn.Server:
    # The log of requests is off because an address holds its marker's key.
    return uvicorn.Server(
        uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off")
    )


def serve(app: Starlette, listener: socket.socket) -> None:
    """Serve until Ctrl-C."""
    gc.freeze()  # or each full collection would stop all saving while it went through the class
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])
