"""The statistical tests behind tells. Every array has an entry for each cue and pitch tested."""

import numpy as np
import polars as pl

FALSE_DISCOVERY_RATE = 0.05  # among one pitcher's tells
SMALLEST_GAP = 0.05  # between the rate and the expected rate


def shift_log_odds(rate: np.ndarray, leaning: np.ndarray) -> np.ndarray:
    """Add `leaning` to the log odds of each rate."""
    moved = rate * np.exp(leaning)
    return moved / (moved + 1 - rate)


def null_count(
    n: np.ndarray, thrown: np.ndarray, expected: np.ndarray, leaning: np.ndarray
) -> np.ndarray:
    """Return the count that `thrown`, out of `n`, is tested against.

    The null hypothesis is a range, from `expected` (no habit) to `expected` shifted by the league's
    `leaning` (everyone's habit). Testing against its nearest point keeps only what is his own.
    """
    league = n * shift_log_odds(expected / n, leaning)
    return np.clip(thrown, np.minimum(expected, league), np.maximum(expected, league))


def benjamini_hochberg(tests: pl.DataFrame, p_values: np.ndarray) -> pl.DataFrame:
    """Keep the tests that pass the Benjamini-Hochberg procedure, run for each pitcher apart."""
    step_up = (pl.col("p") * pl.len() / pl.int_range(1, pl.len() + 1)).cum_min(reverse=True)
    return (
        tests.with_columns(p=p_values, n_tests=pl.len().over("who"))
        .sort("who", "p", maintain_order=True)
        .with_columns(q_value=step_up.over("who"))
        .filter(pl.col("q_value") <= FALSE_DISCOVERY_RATE)
        # A later tell is tested again, at Bonferroni's level.
        .with_columns(cutoff=FALSE_DISCOVERY_RATE / pl.col("n_tests"))
    )


def binomial_p_values(n: np.ndarray, thrown: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return exact two-sided binomial p-values, or 1 where the gap is too small to matter.

    Trials of unequal probability vary less than a binomial with their mean, so this is
    conservative.
    """
    from scipy.special import bdtr

    wide, p_values = np.abs(thrown - expected) >= SMALLEST_GAP * n, np.ones(len(n))
    n, thrown, rate = n[wide], thrown[wide], (expected / n)[wide].clip(0, 1)
    tail = np.where(thrown < n * rate, bdtr(thrown, n, rate), bdtr(n - thrown, n, 1 - rate))
    p_values[wide] = (2 * tail).clip(max=1)
    return p_values


def log_likelihood_ratio(n: np.ndarray, thrown: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return the evidence against `expected`, in nats. Unlike a p-value, it never underflows."""
    from scipy.special import rel_entr

    return rel_entr(thrown, expected) + rel_entr(n - thrown, (n - expected).clip(0))
