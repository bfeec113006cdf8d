"""What every model shares: exact sums, threads, a small neural network, saving and loading."""
