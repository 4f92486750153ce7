"""From pages to a document's structure, for the writers of editable files."""
