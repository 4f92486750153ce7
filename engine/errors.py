class EngineError(Exception):
    """Text cannot be translated as asked. The message gives the cause and the remedy."""


class ModelUnavailable(EngineError):
    """A model is not on this machine and cannot be downloaded."""
