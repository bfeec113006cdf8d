"""Fit the parameters that `grade` and `whatif` ship with, and write them into the package.

    python -m benchmarks.lab_fit DATA [college_grades] [pitch_types] [new_pitches]

`DATA` holds the college pitches and the arsenals. With no name, only `college_grades` is fitted:
do that after each export of `grade_models`, and after fitting `pitch_types`.
"""

import json
import sys
from pathlib import Path
from typing import Any

from benchmarks.lab_data import COLLEGE, college_pitches, mlb_arsenals
from deception_assets import api
from deception_assets.calibration.lab import FOLDER
from deception_assets.calibration.shipped import shipped_model
from deception_assets.grades import college, new_pitches, pitch_types
from deception_assets.loading import ROOT

COLLEGE_CREDIT = (
    "Fitted on 170,665 college pitches, nearly all from March 2024, as tagged by their clubs and "
    "published in GK-Sabermetrics/College-Stuff-Plus-Modeling on GitHub."
)
ARSENALS_CREDIT = (
    "Fitted on MLB Advanced Media's Statcast data for 2021-25, as averaged in "
    "simontodreas/mlb-pitch-loadout on GitHub."
)


def fit_college_grades(data: Path) -> dict[str, Any]:
    shipped = shipped_model("grade_models")
    assert shipped
    arsenals = api.grade(data / COLLEGE, peers="mlb").arsenals
    quantiles = college.fit_quantiles(arsenals)
    return {"credit": COLLEGE_CREDIT, "model": shipped.record.sha256, "quantiles": quantiles}


def fit_pitch_types(data: Path) -> dict[str, Any]:
    return {"credit": COLLEGE_CREDIT, **pitch_types.fit_classifier(college_pitches(data))}


def fit_new_pitches(data: Path) -> dict[str, Any]:
    return {"credit": ARSENALS_CREDIT, **new_pitches.fit_shapes(mlb_arsenals(data))}


FITS = {
    "college_grades": fit_college_grades,
    "pitch_types": fit_pitch_types,
    "new_pitches": fit_new_pitches,
}

if __name__ == "__main__":
    for name in sys.argv[2:] or ["college_grades"]:
        path = ROOT / FOLDER / f"{name}.json"
        fitted = json.dumps(FITS[name](Path(sys.argv[1])), separators=(",", ":"))
        path.write_bytes(f"{fitted}\n".encode())
        print(f"Wrote {path}.")
