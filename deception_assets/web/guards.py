"""Keep other machines and other sites away from a server that reads the user's data."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

OWN_NAMES = ("127.0.0.1", "localhost")
MOST_UPLOAD_MB = 200
TOO_LARGE = f"The browser takes up to {MOST_UPLOAD_MB} MB. For more, use `deception grade FOLDER`."
HEADERS = {
    "Cache-Control": "no-cache",  # so that a rebuild shows at the next visit
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Refuses a foreign or oversized request before any of its body is read."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refused = _refusal(scope) if scope["type"] == "http" else None
        await (refused or self.app)(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> PlainTextResponse | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    # Another site can point a name of its own at this machine, but can't hide that name.
    if host.partition(":")[0] not in OWN_NAMES:
        return PlainTextResponse("This server answers only as 127.0.0.1 or localhost.", 403)
    # A link from elsewhere may open a page, but no other site may read one or send a form.
    from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    embedded = from_elsewhere and headers.get("sec-fetch-dest") != "document"
    if embedded or headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("This server answers only its own pages.", 403)
    if scope["method"] == "POST":
        if "transfer-encoding" in headers or not headers.get("content-length", "").isdecimal():
            return PlainTextResponse("An upload must state its size.", 411)
        if int(headers["content-length"]) > MOST_UPLOAD_MB << 20:
            return PlainTextResponse(TOO_LARGE, 413)
    return None
