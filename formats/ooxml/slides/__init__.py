"""What only PowerPoint decks have."""
