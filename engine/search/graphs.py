"""Beam search as replays of recorded steps: one CUDA graph for each room and number of rows."""

from dataclasses import replace
from functools import partial

from engine.kernels.cuda.workspace import Step, Workspace
from engine.models.architecture import MAX_POSITIONS
from engine.models.transformer import Transformer
from engine.search.beam import BeamSearch, Hypothesis, Room, SearchRules, Task

STEPS_FOR_A_POLL = 3
# Above this, the rows that pruning has freed should cost more than a poll after every step.
MOST_ROWS_UNPOLLED = 512
LEAST_ROWS = 8
LEAST_SENTENCES = 16
SHORT = 128  # tokens


class ReplayedSearch:
    """Rooms come in a few sizes and are kept. Each graph is recorded when it is first needed."""

    def __init__(self, network: Transformer, rules: SearchRules, workspace: Workspace) -> None:
        self._network, self._rules, self._workspace = network, rules, workspace
        decoder, dtype = network.architecture.decoder, network.kernels.memory_dtype
        self._place_bytes = decoder.layers * 2 * decoder.inner_width * dtype.itemsize

    def __call__(self, task: Task, beam: int) -> list[Hypothesis]:
        room = self._room_for(Room.of(task, beam))
        kept: dict[Room, tuple[BeamSearch, dict[int, Step]]] = self._workspace.shelf(self)
        if room not in kept:
            kept[room] = BeamSearch(self._network, self._rules, room), {}
        search, replays = kept[room]
        search.begin(task)
        for _ in range(max(task.limits) + 1):
            if not (plan := _next_steps(search)):
                return search.results()
            for rows in plan:
                if rows in replays:
                    replays[rows]()
                else:
                    replays[rows] = self._workspace.run_and_record(partial(search.step, rows))
        raise RuntimeError("The replayed steps do not advance the search.")

    def _room_for(self, needed: Room) -> Room:
        """A step's bookkeeping covers the whole room, so a small task gets a small one."""
        sentences = LEAST_SENTENCES
        while sentences < needed.sentences:
            sentences *= 4
        longest = SHORT if max(needed.longest_source, needed.longest_output) <= SHORT else MAX_POSITIONS
        places = len(self._workspace.buffer(needed.places * self._place_bytes)) // self._place_bytes
        return replace(
            needed, sentences=sentences, longest_source=longest, longest_output=longest, places=places
        )


def _next_steps(search: BeamSearch) -> list[int]:
    """Poll the device, and give the rows of each step until the next poll, if any beam lives."""
    room, live = search.room, search.live().cpu().numpy()  # (sentences, beam)
    # Pruned beams can branch again, so only this bound outlasts a step.
    most = int(live.any(1).sum()) * room.beam
    rows, steps = (int(live.sum()), 1) if most > MOST_ROWS_UNPOLLED else (most, STEPS_FOR_A_POLL)
    return [min(bucket(rows), room.sentences * room.beam)] * steps if rows else []


def bucket(rows: int) -> int:
    """The next of 8, 12, 16, 24, 32, 48 and so on."""
    power = 1 << (rows - 1).bit_length()
    return max(LEAST_ROWS, power * 3 // 4 if rows <= power * 3 // 4 else power)
