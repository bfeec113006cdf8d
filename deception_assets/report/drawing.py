"""A matplotlib figure that comes out as the same bytes on every run."""

import io
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Blue and orange stay apart under every common colour blindness.
INK, MUTED, HIGH, LOW = "#12213a", "#5b6779", "#d4600b", "#2a6fbb"


def png(width: int, height: int, draw: Callable[["Figure"], None]) -> bytes:
    """`width` and `height` are in pixels."""
    import matplotlib.style
    from matplotlib.figure import Figure

    buffer = io.BytesIO()
    # The user's own style must not reach a stored file, and a name with $ is not a formula.
    style = ["default", {"text.parse_math": False, "text.color": INK}]
    with matplotlib.style.context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((width / 100, height / 100), dpi=100)
        draw(figure)
        figure.savefig(buffer, format="png", metadata={"Software": None})
    return buffer.getvalue()
