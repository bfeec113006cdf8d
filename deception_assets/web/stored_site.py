"""Serve the site that the builds keep in the data folder, with the live script added."""

from pathlib import PurePosixPath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from deception_assets.catalog.report import report
from deception_assets.errors import DeceptionError
from deception_assets.levels import LEVELS
from deception_assets.season.reader import Season
from deception_assets.store import site_index
from deception_assets.store.folder import Store
from deception_assets.store.site import SHARED, published_file, site_folder

LIVE_SCRIPT = b'<script src="/ask/files/live.js"></script>\n</body>'
OF_THE_SITE = b'where.js"></script>'  # an advance report stands alone, and allows no script
MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".png": "image/png",
    ".woff2": "font/woff2",
}
NOT_THERE = "There is no such page. If its season is being rebuilt, try again in a moment."


def front_page() -> str | None:
    """Return the address of the newest season's front page, if any season's site is built."""
    store = Store()
    for level in LEVELS:
        for season in reversed(store.partitions(level, report)):
            if (site_folder(store, level, season) / "index.html").exists():
                return f"/{level}/site/{season}/index.html"
    return None


def home(request: Request) -> Response:
    return RedirectResponse(front_page() or "/ask/grade")


def season_file(request: Request) -> Response:
    """Answer only with a file that the site's own record lists."""
    level, season, name = (request.path_params[key] for key in ("level", "season", "name"))
    content = published_file(site_folder(Store(), level, season), name) if level in LEVELS else None
    if content is None:
        raise HTTPException(404, NOT_THERE)
    if name.endswith(".html") and OF_THE_SITE in content:
        content = LIVE_SCRIPT.join(content.rsplit(b"</body>", 1))
    return file_response(name, content)


def index_of_seasons(request: Request) -> Response:
    if not (path := Store().root / SHARED / site_index.INDEX).exists():
        raise HTTPException(404, NOT_THERE)
    return file_response(path.name, path.read_bytes())


def file_response(name: str, content: bytes) -> Response:
    return Response(content, media_type=MEDIA_TYPES.get(PurePosixPath(name).suffix, "text/plain"))


def staleness(request: Request) -> Response:
    """Say why a season's pages are out of date, or nothing if they are fresh."""
    try:
        season = Season.open(report, request.path_params["season"], request.path_params["level"])
        if season.is_fresh(report):
            return JSONResponse("")
    except DeceptionError as error:
        return JSONResponse(f"These pages may be out of date. {error}")
    return JSONResponse(
        "These pages are out of date: the data, the settings or the code has changed since they "
        "were built. Run `deception refresh`, and then reload."
    )
