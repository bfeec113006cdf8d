"""The what-if on a card: his arsenal regraded, and the pitches that he could then add."""

from dataclasses import replace

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from deception_assets import api
from deception_assets.questions.whatif import WhatIf
from deception_assets.report import rendering
from deception_assets.web.forms import WHAT_IF

PARTS = ("moving", "arsenal", "additions")  # the first is quick, and follows the pointer


def card_panel(request: Request) -> Response:
    if (part := request.path_params["part"]) not in PARTS:
        raise HTTPException(404)
    answer = WHAT_IF.ask(**WHAT_IF.arguments(request.query_params), quick=part == "moving")
    if part == "additions" and isinstance(answer, WhatIf):
        answer = api.whatif(replace(answer.subject, pitches=answer.pitches))
    document = answer.summary() if isinstance(answer, WhatIf) else answer.document()
    return HTMLResponse(rendering.render("panel.html", document=document, remarks=answer.remarks))
