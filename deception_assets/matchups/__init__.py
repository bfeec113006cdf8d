"""What a batter can expect of a pitcher: his pitches, their locations, and how the two match."""
