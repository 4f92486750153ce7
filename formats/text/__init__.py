"""What the text formats share: a file is a string, and a translation is a list of edits to it."""
