"""Any file as Markdown or plain text: each reader gives an outline, and the two writers take it."""
