"""One module for each thing that a user asks. Each returns an `Answer`, and writes nothing."""
