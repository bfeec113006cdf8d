"""A seeded league with known truth, in Savant's columns, for the demo, tests and benchmarks."""

from deception_assets.sources.simulated.league import League, simulate

__all__ = ["League", "simulate"]
