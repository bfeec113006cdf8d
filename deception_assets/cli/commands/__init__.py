"""One module per group of commands. Each imports lazily, so that `--help` stays quick."""
