"""The one Jinja environment, from which every page is drawn with the one stylesheet."""

from functools import cache
from typing import Any

from jinja2 import DictLoader, Environment, StrictUndefined
from markupsafe import Markup

from deception_assets.loading import FILES, texts_in
from deception_assets.pitches.colors import COLORS, PALE
from deception_assets.report.document import Document
from deception_assets.report.fields import FIELDS, printable

HIGH, LOW = "212 96 11", "42 111 187"


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def as_page(document: Document, drawn: Markup | None = None) -> str:
    """Return the document as one file of HTML, which has no script and makes no request.

    `drawn` is its `body`, if the caller has that already.
    """
    return render("one_file.html", document=document, body=drawn or body(document))


def for_notebook(document: Document) -> str:
    """Return the document as a fragment whose styles reach nothing else in the notebook."""
    fragment = Markup('<div class="deception"><style>.deception {{ {} }}</style>{}</div>')
    return fragment.format(_static("site.css"), body(document))


def static_files() -> dict[str, bytes]:
    """Return the stylesheet, the scripts and the font, by their paths in a site."""
    names = sorted(name for name in FILES if name.startswith("report/static/"))
    return {name.removeprefix("report/"): FILES[name] for name in names}


def body(document: Document) -> Markup:
    """Return the document as a part of a page that has the stylesheet."""
    return Markup(render(document.template, document=document, **document.values))


def _static(name: str) -> Markup:
    return Markup(FILES[f"report/static/{name}"].decode())


def _shade(z: float) -> str:
    """Give orange above average and blue below, never so dark that text on it is lost."""
    return f"rgb({HIGH if z > 0 else LOW} / {min(abs(z) / 4, 0.65):.2f})"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=DictLoader(texts_in("report/templates")),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
    )
    environment.globals |= {
        "fields": FIELDS,
        "static": _static,
        "shade": _shade,
        "color": lambda code: COLORS.get(code, COLORS["OTHER"]),
        "pale": PALE,
    }
    environment.filters |= {
        "printable": printable,
        "percent": "{:.0%}".format,
        "woba": lambda value: f"{value:.3f}".lstrip("0"),
    }
    return environment
