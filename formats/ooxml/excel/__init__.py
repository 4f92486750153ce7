"""What only Excel workbooks have."""
