"""The `deception` command."""
