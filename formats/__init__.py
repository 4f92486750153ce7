"""Reading text out of files, and writing translations back into them."""
