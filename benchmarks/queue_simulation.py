"""Simulate a busy site under Verso's policy and under first come, first served."""

import heapq
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from statistics import median, quantiles

import click

from jobs import policy
from jobs.policy import Candidate, Priority

UNIT_SECONDS = 0.5
LOADING_SECONDS = 1.5  # of a model
MODELS = {"zh-en": 45, "en-zh": 35, "en-de": 8, "de-en": 5, "en-fr": 4, "ja-en": 3}  # by demand
MODELS_FOR_A_WORKER = 3


@dataclass(eq=False)
class Job:
    kind: str
    user: int
    priority: Priority
    arrival: float
    units: int
    model: str = ""
    started: int = 0
    end: float = 0

    @property
    def seconds(self) -> float:
        return self.end - self.arrival


class FirstComeFirstServed:
    def __init__(self) -> None:
        self._waiting: list[Job] = []

    def add(self, job: Job) -> None:
        self._waiting.append(job)

    def take(self, loaded: list[str], now: float) -> Job | None:
        if not self._waiting:
            return None
        job = self._waiting[0]
        return self._waiting.pop(0) if job.started + 1 == job.units else job

    def settle(self, job: Job, now: float, seconds: float) -> None:
        pass


@dataclass
class Line:
    number: int
    standing: int
    usage: float = -1e9
    jobs: dict[str, list[tuple[float, int, Job]]] = field(default_factory=dict)  # a heap for each model


class Verso:
    """What `jobs.lines` does in the database, in memory."""

    def __init__(self) -> None:
        self._lines: dict[tuple[int, Priority], Line] = {}
        self._open: dict[int, Line] = {}
        self._jobs: list[Job] = []

    def add(self, job: Job) -> None:
        line = self._lines.setdefault((job.user, job.priority), Line(len(self._lines), job.priority.standing))
        rank = policy.rank(job.arrival, job.units * UNIT_SECONDS)
        heapq.heappush(line.jobs.setdefault(job.model, []), (rank, len(self._jobs), job))
        self._jobs.append(job)
        self._open[line.number] = line

    def take(self, loaded: list[str], now: float) -> Job | None:
        candidates = [
            Candidate(line.standing, line.usage, line.number, *heap[0][:2], model)
            for line in self._open.values()
            for model, heap in line.jobs.items()
        ]
        if not candidates:
            return None
        chosen = policy.choose(candidates, loaded)
        job, line = self._jobs[chosen.unit], self._open[chosen.line]
        line.standing = job.priority.standing
        line.usage = policy.charged(line.usage, now, policy.SECONDS_ON_ACCOUNT)
        if lower := [other for other in candidates if self._jobs[other.unit].priority > job.priority]:
            self._open[min(lower).line].standing -= 1
        if job.started + 1 == job.units:
            heapq.heappop(line.jobs[job.model])
            line.jobs = {model: heap for model, heap in line.jobs.items() if heap}
            if not line.jobs:
                del self._open[line.number]
        return job

    def settle(self, job: Job, now: float, seconds: float) -> None:
        line = self._lines[job.user, job.priority]
        line.usage = policy.charged(line.usage, now, seconds - policy.SECONDS_ON_ACCOUNT)


def simulate(jobs: list[Job], workers: int, scheduler: Callable[[], Verso | FirstComeFirstServed]) -> int:
    """Give each job its end, and count the times that a worker loaded a model."""
    queue, loads = scheduler(), 0
    idle = [list[str]() for _ in range(workers)]  # each worker's models, in order of last use
    events = [(job.arrival, order, job, 0.0, list[str]()) for order, job in enumerate(jobs)]
    heapq.heapify(events)
    order = len(events)
    while events:
        now, _, job, seconds, loaded = heapq.heappop(events)
        if seconds:
            queue.settle(job, now, seconds)
            job.end = now
            idle.append(
                [*(model for model in loaded if model != job.model), job.model][-MODELS_FOR_A_WORKER:]
            )
        else:
            queue.add(job)
        while idle and (job := queue.take(idle[-1], now)):
            must_load = job.model not in idle[-1]
            seconds = UNIT_SECONDS + LOADING_SECONDS * must_load
            job.started, loads, order = job.started + 1, loads + must_load, order + 1
            heapq.heappush(events, (now + seconds, order, job, seconds, idle.pop()))
    return loads


def traffic(users: int, workers: int, seconds: float, load: float, seed: int) -> Iterator[Job]:
    """Requests at random times, whose work adds up to `load` times what the workers can do."""
    kinds = [  # name, priority, share of the work, files, units of a file
        ("Text request", Priority.TEXT, 0.03, 1, 1),
        ("Urgent memo", Priority.URGENT, 0.02, 1, 4),
        ("Memo", Priority.NORMAL, 0.10, 1, 4),
        ("Report", Priority.NORMAL, 0.25, 1, 60),
        ("Book", Priority.NORMAL, 0.30, 1, 2000),
        ("File in a batch of 100", Priority.NORMAL, 0.30, 100, 20),
    ]
    draw, all_units = random.Random(seed), load * workers * seconds / UNIT_SECONDS
    for kind, priority, share, files, units in kinds:
        for _ in range(round(share * all_units / (files * units))):
            user, arrival = draw.randrange(users), draw.uniform(0, seconds)
            (model,) = draw.choices(list(MODELS), list(MODELS.values()))
            yield from (Job(kind, user, priority, arrival, units, model) for _ in range(files))


@click.command(help=__doc__)
@click.option("--users", default=1000, show_default=True)
@click.option("--workers", default=100, show_default=True)
@click.option("--minutes", default=20, show_default=True)
@click.option(
    "--load", default=0.8, show_default=True, help="The share of the workers' time that is asked for."
)
@click.option("--seed", default=0, show_default=True)
def main(users: int, workers: int, minutes: int, load: float, seed: int) -> None:
    rows = defaultdict(list)
    for scheduler in (Verso, FirstComeFirstServed):
        jobs, waits = list(traffic(users, workers, 60 * minutes, load, seed)), defaultdict(list)
        loads = simulate(jobs, workers, scheduler)
        for job in jobs:
            waits[job.kind].append(job.seconds)
        for kind, seconds in waits.items():
            rows[kind].append(f"{median(seconds):.1f} / {quantiles(seconds, n=20)[-1]:.1f}")
        rows["All done after, s"].append(f"{max(job.end for job in jobs):,.0f}")
        rows["Models loaded"].append(f"{loads:,}")
    print("| Seconds, median / 95th percentile | Verso | First come, first served |\n|---|--:|--:|")
    for title, cells in rows.items():
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
