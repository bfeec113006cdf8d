"""Show a form, with its answer or with the command's own refusal."""

import shutil
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from deception_assets import api
from deception_assets.errors import DeceptionError, InputError, explain
from deception_assets.questions.names import known_names
from deception_assets.report import rendering
from deception_assets.web.forms import FORMS, Form
from deception_assets.web.guards import MOST_UPLOAD_MB, TOO_LARGE
from deception_assets.web.stored_site import front_page

MOST_FILES = 5000
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; "
    "img-src data:; connect-src 'self'; form-action 'self'"
)


def ask(request: Request) -> Response:
    """Answer the question in the address. With `view`, give only the answer's own page."""
    if not (form := FORMS.get(request.path_params["form"])):
        raise HTTPException(404)
    given = request.query_params
    if form.takes_files or not form.is_asked(given):
        return _page(form, given)
    try:
        answer = form.ask(**form.arguments(given))
        if view := given.get("view"):
            saved = {"Content-Disposition": f'attachment; filename="{form.name}.html"'}
            return HTMLResponse(answer.page(), headers=saved if view == "save" else None)
        links = {view: f"?{request.url.query}&view={view}" for view in ("open", "save")}
        return _page(form, given, answer=rendering.body(answer.document()), links=links)
    except (DeceptionError, OSError) as error:
        return _page(form, given, status_of(error), problem=explain(error))


async def upload(request: Request) -> Response:
    async with request.form(max_files=MOST_FILES) as sent:
        files = [f for f in sent.getlist("files") if isinstance(f, UploadFile) and f.filename]
        given = {name: value for name, value in sent.items() if isinstance(value, str)}
        return await run_in_threadpool(_grade, files, given)


def _grade(files: Sequence[UploadFile], given: Mapping[str, str]) -> Response:
    """Grade the files from a folder that is gone by the time the answer is sent."""
    form = FORMS["grade"]
    with TemporaryDirectory(prefix="deception-") as scratch:

        def as_sent(text: str) -> str:
            """Call the files what their owner calls them."""
            return text.replace(str(Path(scratch, "_"))[:-1], "").replace(scratch, "The upload")

        try:
            if not files:
                raise InputError("Choose one or more files, or a folder.")
            paths = [_keep(file, Path(scratch)) for file in files]
            answer = api.grade(scratch if paths[1:] else paths[0], **form.arguments(given))
        except (DeceptionError, OSError) as error:
            return _page(form, given, status_of(error), problem=as_sent(explain(error)))
        document = answer.document()
        body = rendering.body(document)
        page = b64encode(as_sent(rendering.as_page(document, body)).encode()).decode()
        links = {"save": f"data:text/html;base64,{page}"}
        return _page(form, given, answer=Markup(as_sent(str(body))), links=links)


def _keep(file: UploadFile, folder: Path) -> Path:
    """Copy an upload into `folder`, under the last part of its name and never outside it."""
    last = PureWindowsPath(file.filename or "").name  # which splits at either kind of slash
    name = "".join(c if c.isprintable() and c != ":" else "_" for c in last).lstrip(". ")[-60:]
    path, copies = folder / (name or "file"), 1
    while path.exists():
        copies += 1
        path = folder / f"({copies}) {name}"
    with path.open("xb") as copy:
        shutil.copyfileobj(file.file, copy)
    return path


def names(request: Request) -> Response:
    """List the latest season's pitchers or batters, for a form to suggest."""
    try:
        level = request.query_params.get("level", "mlb")
        return JSONResponse(known_names(request.path_params["who"] == "batters", level))
    except DeceptionError:  # the form itself will say why
        return JSONResponse([])


def status_of(error: Exception) -> int:
    return 400 if isinstance(error, InputError) else 409


def _page(form: Form, given: Mapping[str, str], status: int = 200, **shown: Any) -> Response:
    page = rendering.render(
        "ask.html",
        form=form,
        forms=FORMS.values(),
        given=given,
        front_page=front_page(),
        most_upload_mb=MOST_UPLOAD_MB,
        too_large=TOO_LARGE,
        **{"answer": "", "problem": "", "links": {}} | shown,
    )
    return HTMLResponse(page, status, {"Content-Security-Policy": POLICY})
