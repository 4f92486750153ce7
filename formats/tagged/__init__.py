"""Text in angle-bracket markup, read with offsets so that all but the translated words is copied."""
