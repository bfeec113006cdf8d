"""The server's addresses."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from deception_assets.errors import DeceptionError, explain
from deception_assets.loading import FILES
from deception_assets.store.site import SHARED
from deception_assets.web import asking, live, stored_site
from deception_assets.web.guards import Guard

OWN_FILES = {
    "ask.js": "web/ask.js",
    "live.js": "web/live.js",
    "site.css": "report/static/site.css",
    "inter.woff2": "report/static/vendor/inter.woff2",
}


def own_file(request: Request) -> Response:
    if (name := request.path_params["name"]) not in OWN_FILES:
        raise HTTPException(404)
    return stored_site.file_response(name, FILES[OWN_FILES[name]])


def refusal(request: Request, error: Exception) -> Response:
    """Give an expected failure's message as text, where no form is there to show it."""
    assert isinstance(error, DeceptionError | OSError)
    return PlainTextResponse(explain(error), asking.status_of(error))


app = Starlette(
    routes=[
        Route("/", stored_site.home),
        Route("/ask", lambda request: RedirectResponse("/ask/grade")),
        Route("/ask/files/{name}", own_file),
        Route("/ask/names/{who}", asking.names),
        Route("/ask/stale/{level}/{season:int}", stored_site.staleness),
        Route("/ask/live/{part}", live.card_panel),
        Route("/ask/grade", asking.upload, methods=["POST"]),
        Route("/ask/{form}", asking.ask),
        Route(f"/{SHARED}/seasons.js", stored_site.index_of_seasons),
        Route("/{level}/site/{season:int}/{name:path}", stored_site.season_file),
    ],
    middleware=[Middleware(Guard)],
    exception_handlers={DeceptionError: refusal, OSError: refusal},
)
