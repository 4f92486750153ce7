"""What only Word documents have."""
