"""Both languages in one file. The original pages keep their identity, so all that points to them holds."""
