"""The advance report: what each batter can expect of one pitcher."""
