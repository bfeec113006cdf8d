"""One typed object, read from `deception.toml` in the data folder."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from deception_assets.errors import InputError
from deception_assets.levels import Level

SETTINGS_FILE = "deception.toml"

Options = TypeVar("Options", bound=BaseModel)

Feature = Literal[
    "count", "outs", "inning", "is_top", "base_state", "is_risp", "score_diff", "high_leverage",
    "times_through_order", "stand", "p_throws", "last_pitch_type", "o_swing_pct", "z_contact_pct",
    "swing_pct", "chase_contact_pct", "pitch_two_back", "last_result", "last_in_zone", "catcher",
    "pitch_of_outing", "balls", "strikes", "two_strikes", "ahead_in_count",
]  # fmt: skip

POOLED_FEATURES = (
    "count", "outs", "inning", "is_top", "base_state", "is_risp", "score_diff", "high_leverage",
    "times_through_order", "stand", "p_throws", "last_pitch_type", "o_swing_pct", "z_contact_pct",
    "swing_pct", "chase_contact_pct", "pitch_two_back", "last_result", "last_in_zone", "catcher",
    "pitch_of_outing",
)  # fmt: skip
REFERENCE_FEATURES = ("count", "outs", "is_risp", "stand", "last_pitch_type")
COUNT_AND_SIDE: tuple[Feature, ...] = ("count", "stand")
ADAPTIVE_ALPHA = 25.0

TreeModel = Literal["stuff", "location", "pitching", "run_value"]
# The least and the most of each key of `grade_params`. Whole limits ask for a whole number.
TREE_LIMITS: dict[str, tuple[float, float]] = {
    "rounds": (1, 2000),
    "max_depth": (1, 12),
    "eta": (0.001, 1.0),
    "min_child_weight": (0.0, 1e6),
    "colsample_bynode": (0.05, 1.0),
    "reg_lambda": (0.0, 1e6),
}


def _refuse_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return value


NOT_BOOLEAN = BeforeValidator(_refuse_boolean)  # pydantic would read `true` as 1
Number = Annotated[float, NOT_BOOLEAN]
Whole = Annotated[int, NOT_BOOLEAN]
Seed = Annotated[Whole, Field(ge=0, le=4_000_000_000)]  # numpy's older generator takes 32 bits


class Settings(BaseModel):
    """Everything that changes a result. docs/settings.md explains each key."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: Literal["pooled", "reference"] = "pooled"
    feature_names: tuple[Feature, ...]
    decay: Number = Field(default=0.01, gt=0)
    prob_shrinkage: Number = Field(default=0.02, ge=1e-6, lt=1)
    baseline_type: Literal["marginal", "conditional", "hybrid", "adaptive", "matched"]
    baseline_keys: tuple[Feature, ...] = COUNT_AND_SIDE
    baseline_alpha: Number = Field(gt=0)
    calibrate_on: Literal["auto", "shipped", "stored"] = "auto"
    calibration_season: dict[Level, Whole] = {}
    grade_params: dict[TreeModel, dict[str, Annotated[int | float, NOT_BOOLEAN]]] = {}
    seed: Seed = 0

    @field_validator("grade_params")
    @classmethod
    def _trees_within_limits(cls, given: dict[str, dict[str, float]]) -> dict[str, Any]:
        for model, params in given.items():
            for key, value in params.items():
                if key not in TREE_LIMITS:
                    raise ValueError(f"{model}.{key} is not one of {', '.join(TREE_LIMITS)}")
                low, high = TREE_LIMITS[key]
                whole = isinstance(low, int)
                if not low <= value <= high or (whole and not isinstance(value, int)):
                    kind = "a whole number" if whole else "a number"
                    raise ValueError(f"{model}.{key} must be {kind} from {low:g} to {high:g}")
        return given

    @model_validator(mode="before")
    @classmethod
    def _defaults_follow_the_model(cls, given: dict[str, Any]) -> dict[str, Any]:
        reference = given.get("model") == "reference"
        # The matched baseline has no cells to set, so setting them asks for one that has.
        usual = "adaptive" if given.keys() & {"baseline_keys", "baseline_alpha"} else "matched"
        baseline = given.get("baseline_type", "conditional" if reference else usual)
        defaults = {
            "feature_names": REFERENCE_FEATURES if reference else POOLED_FEATURES,
            "baseline_type": baseline,
            "baseline_alpha": ADAPTIVE_ALPHA if baseline in ("adaptive", "matched") else 5.0,
        }
        if isinstance(season := given.get("calibration_season"), int):
            given = given | {"calibration_season": {"mlb": season, "aaa": season}}
        return defaults | given

    @model_validator(mode="after")
    def _matched_has_no_options(self) -> Self:
        usual = ("pooled", set(COUNT_AND_SIDE), ADAPTIVE_ALPHA)
        given = (self.model, set(self.baseline_keys), self.baseline_alpha)
        if self.baseline_type == "matched" and given != usual:
            raise ValueError(
                'baseline_type = "matched" goes only with model = "pooled", and takes neither '
                'baseline_keys nor baseline_alpha. Choose another, such as "adaptive"'
            )
        return self


class StudyDesign(BaseModel):
    """How a study splits its pitches and chooses its pitchers."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    split_method: Literal["temporal", "random"] = "temporal"
    random_seed: Seed = 0
    min_total_pitches: Whole = Field(default=50, ge=0)
    min_test_pitches: Whole = Field(default=10, ge=1)
    standardize: Literal["test", "train"] = "test"


def checked(kind: type[Options], origin: str, values: dict[str, Any]) -> Options:
    """Validate a user's `values` as options of that `kind`. Any error names their `origin`."""
    try:
        return kind(**values)
    except ValidationError as error:
        known = ", ".join(kind.model_fields)
        problems = [
            f"unknown key {e['loc'][0]!r} (the keys are {known})"
            if e["type"] == "extra_forbidden"
            else f"{e['loc'][0]} = {e['input']!r}: {e['msg']}"
            if e["loc"]
            else str(e["ctx"]["error"])
            for e in error.errors()
        ]
        raise InputError(f"{origin}: {'; '.join(problems)}") from None


def load_settings(folder: Path, **overrides: Any) -> Settings:
    """Read a data folder's settings, if it has any, and lay `overrides` over them."""
    path = folder / SETTINGS_FILE
    try:
        values = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid UTF-8 TOML: {error}") from None
    return checked(Settings, "settings" if overrides else str(path), values | overrides)
