"""Batching and beam search."""
