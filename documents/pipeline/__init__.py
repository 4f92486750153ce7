"""The steps from a file to its translation, shared by the command line and the workers. No Django here."""
