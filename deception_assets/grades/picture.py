"""The diagnostics as one picture."""

import io

import polars as pl
from matplotlib.figure import Figure

from deception_assets.grades import terms

TOP_FEATURES = 6


def draw_diagnostics(figures: pl.DataFrame) -> bytes:
    """Draw a PNG with a row for each pitch group: ROC, calibration, and what matters to stuff."""
    picture = Figure(figsize=(9, 7), dpi=80)
    picture.subplots_adjust(0.08, 0.07, 0.98, 0.95, wspace=0.7, hspace=0.5)
    for group, (roc, curve, bars) in zip(terms.GROUPS, picture.subplots(3, 3), strict=True):
        for model in terms.WHIFF_MODELS:
            rows = figures.filter(pitch_group=group, model=model)
            for axes, metric in ((roc, "roc"), (curve, "calibration")):
                points = rows.filter(metric=metric)
                axes.plot(points["x"], points["value"], ".-", label=model)
        top = figures.filter(pitch_group=group, model="stuff_runs", metric="importance")
        top = top.head(TOP_FEATURES).reverse()
        bars.barh(top["feature"].to_list(), top["value"].to_list(), color="C2")
        bars.set(title="What moves Stuff")
        roc.set(
            title=f"{group}: whiff ROC", xlabel="false positive rate", ylabel="true positive rate"
        )
        curve.set(title="Calibration", xlabel="predicted", ylabel="observed")
        for axes in (roc, curve):
            axes.locator_params(nbins=3)  # most of the drawing is of ticks
            axes.axline((0, 0), slope=1, color="grey", linewidth=0.5)
        roc.legend(fontsize="small")
    png = io.BytesIO()
    picture.savefig(png, format="png")
    return png.getvalue()
