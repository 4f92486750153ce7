"""Text on its way to and from a model: segments, sentences and styles."""
