"""MLB's clubs by Savant's codes, however a source names them."""

import polars as pl

from deception_assets.pitches.venues import home_venue

# By the Stats API's id.
CODES = {
    108: "LAA", 109: "AZ", 110: "BAL", 111: "BOS", 112: "CHC", 113: "CIN", 114: "CLE", 115: "COL",
    116: "DET", 117: "HOU", 118: "KC", 119: "LAD", 120: "WSH", 121: "NYM", 133: "ATH", 134: "PIT",
    135: "SD", 136: "SEA", 137: "SF", 138: "STL", 139: "TB", 140: "TEX", 141: "TOR", 142: "MIN",
    143: "PHI", 144: "ATL", 145: "CWS", 146: "MIA", 147: "NYY", 158: "MIL",
}  # fmt: skip
# As FanGraphs and Baseball-Reference spell them, and the Athletics' code until 2024.
SPELLINGS = {
    "ARI": "AZ", "CHW": "CWS", "KCR": "KC", "SDP": "SD", "SFG": "SF", "TBR": "TB", "WSN": "WSH",
    "WAS": "WSH", "OAK": "ATH",
}  # fmt: skip
LEFT_OAKLAND = 2025
FREE_AGENT = "FA"


def savant_code(text: pl.Expr) -> pl.Expr:
    """Return Savant's code for an MLB club. Anything else, such as "2 Tms", becomes null."""
    code = text.str.strip_chars().str.to_uppercase().replace(SPELLINGS)
    return pl.when(code.is_in(list(CODES.values()))).then(code)


def as_in_season(code: pl.Expr, season: int) -> pl.Expr:
    """Give the Athletics the code that they had in that season."""
    return code.replace(["OAK", "ATH"], "ATH" if season >= LEFT_OAKLAND else "OAK")


def park(season: pl.Expr) -> pl.Expr:
    """Name the home of `team` in a season: its venue's id, or else the club's own code."""
    return pl.coalesce(home_venue(pl.col("team"), season).cast(pl.String), "team")
