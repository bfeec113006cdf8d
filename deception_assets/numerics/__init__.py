"""What every model shares: exact sums, threads, a network's forward pass, saving and loading."""
