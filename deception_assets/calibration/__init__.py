"""Where a season's fitted models come from: a stored season, or those that ship."""
