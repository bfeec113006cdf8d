"""Where data comes from: Savant, the Stats API, files and the simulated league."""
