"""The database follows the policy."""

import random

import pytest

from jobs import lines, policy, scheduler
from jobs.models import Line, Unit
from jobs.policy import Candidate, Priority
from tests.jobs.work import QUEUE, finished, nothing

pytestmark = pytest.mark.django_db


def test_the_indexes_find_what_the_policy_would_choose_of_all_units(start):
    draw, models = random.Random(0), ["a", "b", "c"]
    for _ in range(30):
        start(
            *[(draw.randrange(2), nothing) for _ in range(3)],
            user=draw.choice("xyz"),
            model=draw.choice(models),
            priority=draw.choice(list(Priority)),
            seconds=draw.expovariate(0.3),
        )

    while waiting := list(Unit.objects.claimable().select_related("line")):
        loaded = draw.sample(models, draw.randrange(3))
        everything = [
            Candidate(u.line.standing, u.line.usage, u.line_id, u.rank, u.pk, u.model) for u in waiting
        ]

        unit = scheduler.claim(QUEUE, loaded)

        assert unit.pk == policy.choose(everything, loaded).unit
        scheduler.finish(unit, lambda: None)
        lines.settle(unit, draw.expovariate(1))
    assert not Unit.objects.exists()


def test_a_line_that_is_passed_often_enough_gets_a_turn(start):
    normal = start((1, nothing))
    start(*[(1, nothing)] * 2 * policy.PASSES, user="bo", priority=Priority.URGENT)

    order = [scheduler.claim(QUEUE).job for _ in range(2 * policy.PASSES)]

    assert order.index(normal) == policy.PASSES


def test_users_take_turns(start):
    for user in ("ada", "bo"):
        start(*[(1, nothing)] * 3, user=user)

    assert [scheduler.claim(QUEUE).job.owner.username for _ in range(6)] == ["ada", "bo"] * 3


@pytest.mark.django_db(transaction=True)
def test_an_empty_line_leaves_the_order_and_comes_back_with_work(start):
    finished(start((1, nothing)))
    assert Line.objects.get().standing is None

    assert finished(start((1, nothing))).state == "done"
