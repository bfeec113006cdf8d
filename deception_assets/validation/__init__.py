"""Whether the scores are sound: accuracy, reliability, and links to results."""
