"""The pitch schema, its vocabulary, and what is known before each pitch."""
