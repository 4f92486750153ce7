class Refused(Exception):
    """An action cannot be done as asked. The message gives the cause and the remedy."""
