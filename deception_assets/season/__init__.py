"""The one way to read a built season: its dates, its players, its models and its freshness."""
