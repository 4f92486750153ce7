"""Time the claiming of a unit while many wait, in a home that is thrown away."""

import os
import time
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click
import django
from django.core.management import call_command

from translator_site.home import prepare_home

CLAIMS = 300
MODELS = [f"model {number}" for number in range(6)]


def fill(users: int, jobs: int, units: int) -> None:
    """One job in ten is urgent."""
    from django.utils import timezone

    from accounts.models import User
    from jobs.kinds import Queue
    from jobs.models import Job, Line, Unit
    from jobs.policy import Priority

    call_command("flush", interactive=False)
    owners = User.objects.bulk_create(User(username=str(number)) for number in range(users))
    lines = {
        (owner.pk, priority): Line(
            owner=owner, queue=Queue.ENGINE, priority=priority, standing=priority.standing
        )
        for owner in owners
        for priority in (Priority.URGENT, Priority.NORMAL)
    }
    Line.objects.bulk_create(lines.values())
    made = Job.objects.bulk_create(
        Job(owner=owners[number // 10 % users], priority=Priority.NORMAL if number % 10 else Priority.URGENT)
        for number in range(jobs)
    )
    alike = {
        "kind": "translate",
        "queue": Queue.ENGINE,
        "stage": 3,
        "share": 0,
        "available_at": timezone.now(),
    }
    Unit.objects.bulk_create(
        Unit(job=job, line=lines[job.owner_id, job.priority], rank=job.pk, model=MODELS[job.pk % 6], **alike)
        for job in made
        for _ in range(units // jobs)
    )


def time_claims() -> str:
    from jobs import scheduler
    from jobs.kinds import Queue

    times = []
    for _ in range(CLAIMS):
        start = time.perf_counter()
        assert scheduler.claim(Queue.ENGINE, MODELS[:3])
        times.append(1000 * (time.perf_counter() - start))
    return f"{median(times):.1f} / {quantiles(times, n=20)[-1]:.1f}"


@click.command(help=__doc__)
@click.option("--units", default=100_000, show_default=True)
def main(units: int) -> None:
    with TemporaryDirectory() as home:
        os.environ["VERSO_HOME"] = home
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "translator_site.settings")
        prepare_home()
        django.setup()
        call_command("migrate", verbosity=0)
        print("| Users | Jobs | ms, median / 95th percentile |\n|--:|--:|--:|")
        for users, jobs in ((1, 10), (1, units), (1000, units)):
            fill(users, jobs, units)
            print(f"| {users:,} | {jobs:,} | {time_claims()} |")


if __name__ == "__main__":
    main()
