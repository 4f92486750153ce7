"""Telling the user what a file's reader left out."""

from dataclasses import dataclass, field

from formats.quoting import quoted


@dataclass
class Omissions:
    lone_entries: int = 0
    first_place: str = ""
    unknown_languages: set[str] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)

    def add_lone_entry(self, place: str) -> None:
        self.lone_entries += 1
        self.first_place = self.first_place or place

    @property
    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(self.remarks))
        if self.unknown_languages:
            tags = quoted(sorted(self.unknown_languages))
            notes.append(f"Text in languages that Verso does not know is left out: {tags}.")
        if self.lone_entries == 1:
            notes.append(f"The entry at {self.first_place} has no translation, and is left out.")
        elif self.lone_entries:
            notes.append(
                f"{self.lone_entries:,} entries have no translation, and are left out. "
                f"The first is at {self.first_place}."
            )
        return notes
