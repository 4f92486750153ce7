"""The ways in which a workbook depends on its text."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from formats.ooxml.excel.areas import IN_PLACE, Area, Spread
from formats.ooxml.markup import Element

FIXED = -1


class Literal(NamedTuple):
    """Text outside the cells. It can follow a translation unless it is fixed, as a formula's result is."""

    text: str
    position: int = 0  # among its formula's strings


class Computed(Enum):
    """Text that is put together while calculating, and so could be anything."""

    TEXT = auto()


@dataclass(eq=False)
class Rule:
    """A formula and the copies that were filled down from it."""

    part: str
    sheet: str
    formula: str
    elements: list[Element]
    areas: list[Area] = field(default_factory=list)  # the cells that show its result
    spread: Spread = IN_PLACE
    result: Flow = frozenset()
    # The strings that follow a translation, by position. Each is cut up, with its words at the odd indexes.
    phrases: dict[int, list[str]] = field(default_factory=dict)


type Origin = Area | Literal | Computed | Rule
type Flow = frozenset[Origin]  # everywhere that a value's text may come from
NO_TEXT: Flow = frozenset()
COMPUTED: Flow = frozenset([Computed.TEXT])


class Wildcards(NamedTuple):
    """What a search puts round the text that it seeks."""

    before: str = ""
    after: str = ""


@dataclass
class Uses:
    spelled: set[Origin] = field(default_factory=set)  # Every letter counts.
    converted: set[Origin] = field(default_factory=set)  # to a number or a date
    addresses: set[Origin] = field(default_factory=set)  # read as a reference
    equated: set[tuple[Flow, Flow]] = field(default_factory=set)
    ordered: set[tuple[Flow, Flow]] = field(default_factory=set)
    distinct: set[Flow] = field(default_factory=set)  # Texts that differ must go on differing.
    sought: dict[Wildcards, set[Origin]] = field(default_factory=lambda: defaultdict(set))
    listed: set[str] = field(default_factory=set)  # in a list that commas divide
    names_sheets: bool = False


def fixed(flow: Flow) -> Flow:
    return frozenset(Literal(item.text, FIXED) if isinstance(item, Literal) else item for item in flow)


def areas_in(flow: Flow) -> list[Area]:
    return [item for item in flow if isinstance(item, Area)]
