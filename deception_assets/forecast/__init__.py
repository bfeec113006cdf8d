"""Season lines, ERA estimators, FRA, and a forecast of next season's ERA."""
