"""DOC, PPT, XLS and RTF: converted to their newer kin, translated, and converted back."""

from formats.legacy.round_trip import extract, rebuild

__all__ = ["extract", "rebuild"]
