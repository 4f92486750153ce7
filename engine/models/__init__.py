"""Networks, their checkpoints, and where to find them."""
