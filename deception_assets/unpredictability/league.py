"""The league model: what pitchers have in common, learnt without the pitcher being scored.

It has two stages. The matched baseline adjusts his mix in the count by what he has been throwing
lately. The league layer then adjusts that baseline for the situation and the sequence.
"""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.numerics.model import Model
from deception_assets.numerics.network import Design
from deception_assets.numerics.threads import in_threads
from deception_assets.unpredictability.blocks import Block, block_fits, make_block
from deception_assets.unpredictability.league_features import LeagueFeatures
from deception_assets.unpredictability.network import ChoiceNetwork, Choices, softmax
from deception_assets.unpredictability.sample import Sample

FOLDS = 2
MIN_PITCHES = 5_000  # to train on, for each fold
BASELINE = Design(hidden=(48, 16), epochs=4, batch=256, rate=0.02, decay=0.02)
LAYER = Design(hidden=(48, 16), epochs=6, batch=256, rate=0.01, decay=0.1)

SCHEMA = pl.Schema(
    {"fold": pl.Int8(), "stage": pl.String(), "layer": pl.Int8(), "position": pl.Int16()}
    | {"input": pl.String(), "weights": pl.List(pl.Float32)}
)


class Stages(NamedTuple):
    baseline: ChoiceNetwork
    layer: ChoiceNetwork


class Probabilities(NamedTuple):
    """Probabilities, each of shape (n_test_pitches, n_classes)."""

    baseline: np.ndarray
    model: np.ndarray


@dataclass(frozen=True)
class TrainingSet:
    mix: Choices  # with the baseline's features
    all_features: Choices
    logits: np.ndarray  # (n_rows,) the log of his mix in that count, to that side
    folds: np.ndarray  # (n_pitches,)


@dataclass
class LeagueModel(Model):
    """The two stages, cross-fitted: each fold of pitchers has stages trained on the other folds.

    With no folds, the model is unfitted. Later seasons keep the folds, so that their scores stand
    on the same footing as the scale.
    """

    folds: tuple[Stages, ...] = ()

    @property
    def feature_names(self) -> list[str]:
        return self.folds[0].layer.feature_names if self.folds else []

    @classmethod
    def fit(cls, sample: Sample, own: np.ndarray, seed: int) -> Self:
        """Train on the sample's test pitches, or stay unfitted if there are too few.

        `own` has each test pitch's probabilities under the pitcher's own logit, by class.
        """
        sizes = np.bincount(_folds(sample)[sample.test_rows[1]], minlength=FOLDS)
        if sizes.sum() - sizes.max() < MIN_PITCHES:
            return cls()
        data = training_set(sample, own)
        with threadpool_limits(1, "blas"):
            return cls(tuple(in_threads(lambda fold: _fit_stages(data, fold, seed), range(FOLDS))))

    def predict(self, sample: Sample, own: np.ndarray) -> Probabilities:
        """Return the baseline's and the model's probabilities, in the shape of `own`."""
        features, outputs = (
            LeagueFeatures(sample, own),
            Probabilities(*np.zeros((2, *own.shape), "f")),
        )
        folds = _folds(sample)

        def predict_block(fits: np.ndarray) -> None:
            block = make_block(sample, fits)
            choices, logits = _choices(features, block), np.log(block.test.expected).ravel()
            classes = block.classes[block.fit]
            for network, output in zip(self.folds[folds[fits[0]]], outputs, strict=True):
                logits = network.predict(choices, logits)
                probabilities = softmax(logits, choices.starts).reshape(classes.shape)
                output[block.pitches[:, None], classes] = probabilities

        in_threads(predict_block, block_fits(sample, folds))
        return outputs

    def to_table(self) -> pl.DataFrame:
        tables = [
            network.to_table().with_columns(fold=fold, stage=pl.lit(stage))
            for fold, stages in enumerate(self.folds)
            for stage, network in stages._asdict().items()
        ]
        parts = (table.select(SCHEMA.names()).cast(SCHEMA) for table in tables)
        return pl.concat([SCHEMA.to_frame(), *parts])

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        return cls(
            tuple(
                Stages(*(ChoiceNetwork.from_table(rows.filter(stage=s)) for s in Stages._fields))
                for rows in table.sort("fold").partition_by("fold")
            )
        )


def training_set(sample: Sample, own: np.ndarray) -> TrainingSet:
    """Gather every block's choices into one array."""
    features, folds = LeagueFeatures(sample, own), _folds(sample)
    groups = list(block_fits(sample, folds))
    first = make_block(sample, groups[0])
    names, mix = _choices(features, first).names, features.mix(first)

    lengths = sample.windows[:, 3] - sample.windows[:, 2]
    widths = sample.known_classes("pooled").sum(axis=1)
    ends = np.cumsum([(lengths * widths)[fits].sum() for fits in groups])
    values, logits = np.empty((ends[-1], len(names)), np.int8), np.empty(ends[-1], np.float32)

    def fill(number: int) -> np.ndarray:
        block = make_block(sample, groups[number])
        rows = slice(ends[number] - block.test.expected.size, ends[number])
        values[rows] = _choices(features, block).features
        logits[rows] = np.log(block.test.expected).ravel()
        return block.test.thrown

    thrown, fits = np.concatenate(in_threads(fill, range(len(groups)))), np.concatenate(groups)
    starts = np.r_[0, widths[fits].repeat(lengths[fits]).cumsum()]
    # A feature that the training data lacks would keep its random first weights, and add noise.
    present = list(compress(names, values.min(axis=0) < values.max(axis=0)))
    all_features = Choices(names, values, starts, thrown).select(present)
    return TrainingSet(
        all_features.select([name for name in present if name in mix]),
        all_features,
        logits,
        folds[fits].repeat(lengths[fits]),
    )


def _fit_stages(data: TrainingSet, fold: int, seed: int) -> Stages:
    train = np.flatnonzero((data.folds != fold) & (data.mix.thrown >= 0))
    baseline = ChoiceNetwork.fit(data.mix, data.logits, train, BASELINE, seed)
    logits = baseline.predict(data.mix, data.logits)
    return Stages(baseline, ChoiceNetwork.fit(data.all_features, logits, train, LAYER, seed))


def _choices(features: LeagueFeatures, block: Block) -> Choices:
    named = features.mix(block) | features.situation_and_sequence(block)
    return Choices.of(named, block.classes.shape[1], block.test.thrown)


def _folds(sample: Sample) -> np.ndarray:
    return sample.fits["pitcher_id"].to_numpy() % FOLDS
