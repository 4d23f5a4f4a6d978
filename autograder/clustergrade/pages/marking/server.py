"""The marking page's server: loopback only, with a key that every request must carry."""

import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
import sqlalchemy.exc
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from ...content.rubrics import Item
from ...core.errors import UserError
from ...gradebook.manual import Conflict, Decision
from ..rendering import templates
from .views import Json, MarkingViews

MAX_REQUEST = 2**20


class _CardsRequest(msgspec.Struct):
    view: str


class _WorkRequest(msgspec.Struct):
    question: str
    student: str


class _DecideRequest(msgspec.Struct):
    question: str
    versions: Annotated[dict[str, str], msgspec.Meta(min_length=1)]
    rubric: str
    decision: Decision


class _SetItemRequest(msgspec.Struct):
    question: str
    rubric: str
    position: int
    item: Item


def _from_another_site(request: Request) -> bool:
    """Whether the browser says that a page on some other site made this request."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    hosts = (request.headers.get("host"), request.headers.get("x-forwarded-host"))
    return origin is not None and urlsplit(origin).netloc not in hosts


def application(views: MarkingViews, key: str) -> Starlette:
    def has_key(given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), key.encode())

    def decide(asked: _DecideRequest) -> Json:
        chosen = Decision(
            tuple(sorted(set(asked.decision.items))),
            asked.decision.score,
            asked.decision.note.strip(),
            asked.decision.flagged,
        )
        saved = views.marks.decide(asked.question, asked.versions, asked.rubric, chosen)
        return {"card": views.card(asked.question, saved)} | views.overview()

    def set_item(asked: _SetItemRequest) -> Json:
        views.marks.set_item(asked.question, asked.rubric, asked.position, asked.item)
        return {}

    def api(name: str, shape: type, act: Callable[[Any], Json]) -> Route:
        """Return a route that decodes the request's body as `shape`, and replies with `act`'s JSON."""

        # `act` is not awaited, so no two requests ever use the database at the same time.
        async def respond(request: Request) -> Response:
            if _from_another_site(request) or not has_key(request.headers.get("x-key", "")):
                return JSONResponse(
                    {"error": "Open the address that `clustergrade mark` printed."}, 403
                )
            if int(request.headers.get("content-length", MAX_REQUEST)) >= MAX_REQUEST:
                return JSONResponse({"error": "That is too long to save."}, 413)
            try:
                return JSONResponse(act(msgspec.json.decode(await request.body(), type=shape)))
            except Conflict as error:
                return JSONResponse({"error": str(error)}, 409)
            except (UserError, msgspec.DecodeError) as error:
                return JSONResponse({"error": str(error)}, 400)
            except KeyError:
                return JSONResponse({"error": "There is no such question or student."}, 404)
            except sqlalchemy.exc.OperationalError as error:
                return JSONResponse({"error": f"The gradebook cannot be used: {error.orig}."}, 503)

        return _under_any_prefix(f"api/{name}", respond, "POST")

    async def page(request: Request) -> Response:
        if not has_key(request.query_params.get("key", "")):
            return Response(
                "Open the whole address that `clustergrade mark` printed.",
                403,
                media_type="text/plain",
            )
        nonce = secrets.token_hex(16)
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
            "img-src data:; connect-src 'self'; frame-ancestors 'self'; form-action 'none'"
        )
        html = (
            templates("marking")
            .get_template("page.html")
            .render(assignment=views.assignment, first_view=views.first_view(), nonce=nonce)
        )
        headers = {
            "content-security-policy": policy,
            "referrer-policy": "same-origin",
            "cache-control": "no-store",
        }
        return HTMLResponse(html, headers=headers)

    return Starlette(
        routes=[
            api("cards", _CardsRequest, lambda asked: views.cards(asked.view)),
            api("work", _WorkRequest, lambda asked: views.work(asked.question, asked.student)),
            api("decide", _DecideRequest, decide),
            api("item", _SetItemRequest, set_item),
            _under_any_prefix("", page, "GET"),
        ]
    )


def _under_any_prefix(
    path: str, respond: Callable[[Request], Awaitable[Response]], method: str
) -> Route:
    """Return a route for any URL that ends in `path`.

    A proxy, such as JupyterHub's, may or may not strip its own part of the path.
    """
    return Route("/{prefix:path}" + path, respond, methods=[method])


def serve(views: MarkingViews, port: int, ready: Callable[[int, str], None]) -> None:
    """Serve until Ctrl-C. `ready` is called with the port and the key once the port is open."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UserError(
            f"Port {port} cannot be used ({error.strerror}); choose another with --port."
        ) from None
    # Without this, TCP holds each small reply back for about 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    key = secrets.token_urlsafe(24)
    server = uvicorn.Server(
        uvicorn.Config(application(views, key), log_level="warning", lifespan="off")
    )
    ready(listener.getsockname()[1], key)
    with listener, suppress(KeyboardInterrupt):
        server.run([listener])
