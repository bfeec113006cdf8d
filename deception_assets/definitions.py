"""The Dagster code location."""

from deception_assets.graph.defs import build_defs

defs = build_defs()
