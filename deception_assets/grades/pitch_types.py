"""Name each pitch by its shape, against the same pitcher's other pitches.

A device's classifier judges a pitch alone, so it takes a slow pitcher's fastball for a changeup.
Here a small network sees each pitch beside his fastball, and learns the names that college coaches
give. Then his pitches that look alike pool their chances, so that one pitch gets one name.
"""

from itertools import combinations
from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.numerics.rounding import rounded
from deception_assets.pitches.measures import ARM_SIDE_BREAK, VERTICAL_BREAK
from deception_assets.pitches.sides import TOWARD_ARM

# What the network tells apart. Coaches seldom tag a sinker or a sweeper, so movement does that.
CLASSES = {
    "FF": terms.GROUPS["fastball"], "FC": ("FC",), "SL": ("SL", "ST", "SV"),
    "CU": ("CU", "KC", "CS"), "CH": terms.GROUPS["offspeed"],
}  # fmt: skip
NAMES = np.array([*CLASSES, "SI", "ST"])
SHAPE = {"speed": pl.col("release_speed"), "run": ARM_SIDE_BREAK, "rise": VERTICAL_BREAK}
SPREADS = np.array([1.5, 3.0, 3.0])  # of one pitch's `SHAPE` around its type's, in mph and inches
SAME_PITCH = 2.4  # spreads; two halves of one cloud of pitches have their centres about 1.6 apart
SINKER_RUN, SWEEPER_RUN = 2.0, -12.0  # inches: more run than rise, and run to the glove side
TOP_SPEED, FASTBALL_RANGE = 0.9, 3.0  # his fastballs are those within so many mph of this quantile
NEIGHBOURS = 300  # of his pitches, at most, that pool their chances
SLOWED = 0.82
HIDDEN, EPOCHS, MOST_Z = (48, 24), 15, 5

# A tag is doubted where this many of its pitches, and this share of them, are another pitch.
FEWEST_DOUBTED, DOUBTED_SHARE = 3, 0.25
PLAIN_SINKER_RUN = 9.0  # inches more run than rise, past which nobody would say four-seamer


class Classifier(TypedDict):
    mean: list[float]
    sd: list[float]
    weights: list[list[list[float]]]  # of each layer
    biases: list[list[float]]


def fit_classifier(pitches: pl.DataFrame, seed: int = 0) -> Classifier:
    """Learn the `pitch_type` tags of `pitches`, which are as `shape_types` takes them."""
    from sklearn.neural_network import MLPClassifier

    class_of = {code: number for number, codes in enumerate(CLASSES.values()) for code in codes}
    # Few college pitchers are as slow as high-schoolers, so some are also shown slowed down.
    slowed = pitches.filter(pl.col("arm") % 3 == 0).with_columns(
        -pl.col("arm"), pl.col("release_speed", "release_spin_rate") * SLOWED
    )
    tracked = _tracked(pl.concat([pitches, slowed]))
    labels = tracked["pitch_type"].replace_strict(class_of, default=None)
    tagged = labels.is_not_null().to_numpy()
    features = _features(tracked)[tagged]
    mean, sd = np.nanmean(features, 0), np.nanstd(features, 0)
    z = _standardized(features, mean, sd)
    # Some devices lack the last three features, so the network must learn to do without them.
    z[:, -3:] *= np.random.default_rng(seed).random((len(z), 3)) > 0.1
    network = MLPClassifier(HIDDEN, alpha=0.02, batch_size=512, random_state=seed)
    for _ in range(EPOCHS):
        network.partial_fit(z, labels.drop_nulls().to_numpy(), classes=range(len(CLASSES)))
    return {
        "mean": rounded(mean, 3),
        "sd": rounded(sd, 3),
        "weights": [rounded(layer, 3) for layer in network.coefs_],
        "biases": [rounded(layer, 3) for layer in network.intercepts_],
    }


def shape_types(classifier: Classifier, pitches: pl.DataFrame) -> pl.Series:
    """Return each pitch's type by its shape, or null where it lacks speed or movement.

    `pitches` has Savant's columns, and `arm`, a number for each pitcher and hand. No tag is read.
    """
    types = pl.repeat(None, pitches.height, dtype=pl.String, eager=True).alias("shape_type")
    tracked = _tracked(pitches.with_row_index("position"))
    if tracked.is_empty():
        return types
    chances = _chances(classifier, _features(tracked))
    starts = tracked["arm"].is_first_distinct().arg_true().to_numpy()[1:]
    shapes = tracked.select(*SHAPE).to_numpy().astype(float)
    found = map(_name_his_pitches, np.split(shapes, starts), np.split(chances, starts))
    return types.scatter(tracked["position"], NAMES[np.concatenate(list(found))].tolist())


def filled_in() -> pl.Expr:
    """Give an untagged pitch the tag that its like has, if it has one, or else its `shape_type`."""
    tag, ours = pl.col("tagged_type"), pl.col("shape_type")
    of_its_group = tag.filter(_group(tag) == _group(ours)).mode().min().over("arm", "shape_type")
    return pl.coalesce(tag, of_its_group, ours)


def contradicted() -> pl.Expr:
    """Flag the pitches whose `tagged_type` their `shape_type` contradicts.

    That is a pitch of another group, a plain sinker tagged as a four-seamer, or one of two pitches
    under one tag. Whether one pitch is a slider or a curveball is the coach's to say, and so is
    whether a hard one with little run is a cutter.
    """
    tag, ours = pl.col("tagged_type"), pl.col("shape_type")
    his_tag, pair = ("arm", "tagged_type"), ("arm", "tagged_type", "shape_type")
    count = ours.count().over(pair)
    is_many = (count >= FEWEST_DOUBTED) & (count >= DOUBTED_SHARE * ours.count().over(his_tag))
    sinks = (ARM_SIDE_BREAK - VERTICAL_BREAK).mean().over(pair) >= PLAIN_SINKER_RUN
    is_sinker = (tag == "FF") & (ours == "SI") & sinks & is_many
    is_second = is_many & (ours != ours.drop_nulls().mode().min().over(his_tag))
    is_split = (is_second & (_group(tag) == "breaking")).any().over(his_tag) & is_many
    is_cutter = ((tag == "FC") & (ours == "FF")) | ((tag == "FF") & (ours == "FC"))
    is_other = (_group(tag) != _group(ours)) & ~is_cutter
    return (is_other | is_sinker | is_split).fill_null(False) & (tag != ours)


def _group(code: pl.Expr) -> pl.Expr:
    return code.replace_strict(terms.GROUP_OF, default=None)


def _tracked(pitches: pl.DataFrame) -> pl.DataFrame:
    return pitches.with_columns(**SHAPE).drop_nulls(list(SHAPE)).sort("arm", maintain_order=True)


def _features(tracked: pl.DataFrame) -> np.ndarray:
    """Describe each pitch beside his fastball, with shape (pitches, features) and NaN for gaps."""
    speed, spin = pl.col("speed"), pl.col("release_spin_rate")
    top = speed.quantile(TOP_SPEED, "higher")
    rows = tracked.with_columns(
        top=top.over("arm"), top_today=top.over("arm", "game_date")
    ).with_columns(hard=speed >= pl.col("top") - FASTBALL_RANGE)

    def fastballs(measure: pl.Expr) -> pl.Expr:
        return pl.when("hard").then(measure).median().over("arm")

    measures = [pl.col(name) for name in SHAPE]
    features = [
        *measures,
        *(measure - fastballs(measure) for measure in measures),
        speed - pl.col("top"),
        speed - pl.col("top_today"),
        # Each of these last three is blank where the device lacks it.
        pl.col("release_pos_z") - (TOWARD_ARM * pl.col("release_pos_x")).abs() / 2,
        spin,
        spin - fastballs(spin),
    ]
    named = (feature.cast(pl.Float64).alias(str(n)) for n, feature in enumerate(features))
    return rows.select(named).to_numpy()


def _standardized(features: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    return np.nan_to_num((features - mean) / sd).clip(-MOST_Z, MOST_Z)


def _chances(classifier: Classifier, features: np.ndarray) -> np.ndarray:
    """Give the chance of each of `CLASSES`, with shape (pitches, classes)."""
    activations = _standardized(features, np.array(classifier["mean"]), np.array(classifier["sd"]))
    for weights, biases in zip(classifier["weights"], classifier["biases"], strict=True):
        logits = activations @ np.array(weights) + biases
        activations = logits.clip(0)
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _name_his_pitches(shapes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return an index into `NAMES` for each of one arm's pitches."""
    points = (shapes - shapes.mean(0)) / SPREADS
    some = slice(None, None, 1 + len(points) // NEIGHBOURS)
    lengths = (points**2).sum(1)
    weights = np.exp(points @ points[some].T - (lengths[:, None] + lengths[some]) / 2)
    pooled = chances + (weights @ chances[some] + chances) / (weights.sum(1, keepdims=True) + 1)
    groups = np.array([terms.GROUP_OF[name] for name in NAMES])
    # A breaking ball's chance is spread over three classes, so the group is chosen first.
    alike = groups[: len(CLASSES), None] == groups[: len(CLASSES)]
    labels = (pooled @ alike + 1e-6 * pooled).argmax(1)
    _, run, rise = shapes.T
    names = NAMES.tolist()
    labels[(labels == names.index("FF")) & (run - rise > SINKER_RUN)] = names.index("SI")
    labels[(labels == names.index("SL")) & (run < SWEEPER_RUN)] = names.index("ST")

    while True:  # merge the two nearest names of one group, until all are different pitches
        centres = {label: points[labels == label].mean(0) for label in np.unique(labels)}
        pairs = [
            (float(np.linalg.norm(centres[one] - centres[other])), one, other)
            for one, other in combinations(centres, 2)
            if groups[one] == groups[other]
        ]
        if not pairs or min(pairs)[0] > SAME_PITCH:
            return labels
        rarer, usual = sorted(min(pairs)[1:], key=lambda label: (labels == label).sum())
        labels[labels == rarer] = usual
