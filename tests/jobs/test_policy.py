"""The policy, in simulated time."""

from statistics import quantiles

import pytest

from benchmarks.queue_simulation import FirstComeFirstServed, Job, Verso, simulate, traffic
from jobs import policy
from jobs.policy import Priority


def job(user, units, arrival=0.0, priority=Priority.NORMAL, model="zh-en"):
    return Job("", user, priority, arrival, units, model)


def run(*jobs, workers=1):
    return simulate(list(jobs), workers, Verso)


def test_text_goes_first_and_urgent_work_overtakes_at_the_next_unit():
    urgent, text = job(1, 4, 10.1, Priority.URGENT), job(2, 1, 10.2, Priority.TEXT)

    run(*(job(0, 100) for _ in range(50)), urgent, text)

    assert (text.end, urgent.end) == (11, 13)


def test_users_share_alike_however_many_files_they_bring():
    lone, many = job(0, 200), [job(1, 20) for _ in range(100)]

    run(lone, *many, workers=4)

    assert sum(other.end <= lone.end for other in many) in (9, 10, 11)


def test_a_newcomer_does_not_shut_out_a_user_who_had_the_site_alone():
    early, late = job(0, 2100), job(1, 5000, arrival=1000)

    run(early, late)

    assert early.end < 1000 + 2 * 52 + policy.FADING_SECONDS


def test_a_users_short_jobs_go_first_but_not_for_ever():
    long, short = job(0, 20), [job(0, 2, arrival=second / 2) for second in range(1000)]

    run(long, *short)

    assert short[5].end < long.end < short[500].end


@pytest.mark.parametrize("flood", [Priority.TEXT, Priority.URGENT])
def test_no_flood_starves_normal_work(flood):
    normal, others = job(0, 5), [job(user, 1000, priority=flood) for user in (1, 2)]

    run(normal, *others)

    assert normal.end < min(other.end for other in others) / 4


def test_a_worker_keeps_to_its_models_and_still_serves_everyone():
    jobs = [job(user, 400, model=f"model {user}") for user in range(6)]

    loads = run(*jobs)

    assert loads < 2400 / 8
    assert min(each.end for each in jobs) > 0.8 * max(each.end for each in jobs)


def test_memos_pass_the_books_that_would_block_them():
    def memo_seconds(scheduler):
        jobs = list(traffic(users=50, workers=5, seconds=1200, load=0.8, seed=0))
        simulate(jobs, 5, scheduler)
        assert all(each.started == each.units for each in jobs)
        return quantiles((each.seconds for each in jobs if each.kind == "Memo"), n=20)[-1]

    assert memo_seconds(Verso) < memo_seconds(FirstComeFirstServed) / 10


def test_usage_adds_up_and_fades():
    twice = policy.charged(policy.charged(0, 10_000, 3), 10_000, 5)

    assert twice == pytest.approx(policy.charged(0, 10_000, 8))
    assert policy.charged(0, 10_000, 2) < policy.charged(0, 10_000 + policy.FADING_SECONDS, 1)
