"""A study's options, from which the command's flags and the Dagster job's config are both made."""

from typing import Any, NamedTuple


class Option(NamedTuple):
    """One that is left out takes its default, or the data folder's setting."""

    kind: Any
    help: str


BLANK_DATE = "YYYY-MM-DD"  # what the launchpad shows until it is filled in
REQUIRED = ("train_start", "train_end")
OPTIONS = {
    "train_start": Option(str, "First training date, YYYY-MM-DD."),
    "train_end": Option(str, "Last training date."),
    "test_start": Option(str, "First test date. A random split needs none."),
    "test_end": Option(str, "Last test date."),
    "level": Option(str, "The level of both windows: MLB (default) or AAA."),
    "train_level": Option(str, "The training window's level."),
    "test_level": Option(str, "The test window's level."),
    "train_game_type": Option(str, "R regular (default), P postseason, W World Series, S spring."),
    "test_game_type": Option(str, "The same, for the test window."),
    "split_method": Option(str, "temporal (default), or random halves of the training window."),
    "random_seed": Option(int, "For a random split; 0 by default."),
    "min_total_pitches": Option(int, "Both windows added; 50 by default."),
    "min_test_pitches": Option(int, "10 by default."),
    "standardize": Option(str, "Scale on the test (default) or train window."),
    "model": Option(str, "pooled or reference. From here on, the settings are the defaults."),
    "feature_names": Option(list[str], "The model's features."),
    "baseline_keys": Option(list[str], "The baseline's features."),
    "baseline_type": Option(str, "marginal, conditional, hybrid, adaptive or matched."),
    "baseline_alpha": Option(float, "Pitches of pull toward the prior."),
    "decay": Option(float, "The ridge penalty."),
    "prob_shrinkage": Option(float, "The prior's share of each probability."),
    "out_ppi": Option(str, "The table of pitchers, .csv or .parquet; pitcher_ppi.csv by default."),
    "out_model": Option(str, "The models' weights, .csv or .parquet."),
    "offline": Option(bool, "Download nothing."),
}
LISTS = [name for name, option in OPTIONS.items() if option.kind == list[str]]
