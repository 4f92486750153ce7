"""The processes that make up a site on one machine."""
