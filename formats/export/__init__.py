"""Writing a file in another format than its own, with or without its translation."""
