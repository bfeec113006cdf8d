"""The parameters behind `grade` and `whatif` that no data folder can fit, each with its credit.

They come from college pitches and five seasons of arsenals. `benchmarks/lab_fit.py` writes them.
"""

import json
from functools import cache
from typing import Any, Literal

from deception_assets.loading import texts_in

FOLDER = "calibration/lab_parameters"
Name = Literal["pitch_types", "college_grades", "new_pitches"]


@cache
def lab_parameters(name: Name) -> Any:
    return json.loads(texts_in(FOLDER)[f"{name}.json"])
