"""SRT and WebVTT. Only the cues' text changes."""

from formats.subtitles.speech import Subtitles
from formats.text.document import TextFormat

FORMAT = TextFormat(Subtitles, marks_new_encoding=True)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
