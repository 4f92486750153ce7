"""What a page paints: reading its operators, and taking chosen ones out."""
