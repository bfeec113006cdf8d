"""What an advance scout asks: splits, catchers and tells."""
