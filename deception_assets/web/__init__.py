"""`deception serve`: the site on loopback, with forms that ask the questions of `api`."""
