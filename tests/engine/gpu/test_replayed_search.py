"""Searching in kept rooms, with buckets of rows and few polls, finds what the plain search finds."""

from dataclasses import replace

import pytest
import torch

import engine
from engine.search import graphs
from engine.search.beam import BeamSearch, Room
from engine.search.graphs import ReplayedSearch
from tests.engine.checkpoints import ENGLISH
from tests.engine.gpu.pretend import HostWorkspace, assert_same_hypotheses, on_triton, seeded_task


@pytest.fixture(scope="module")
def exact(odd_marian):
    return engine.load(str(odd_marian), device="cpu", precision="float32")


@pytest.fixture(autouse=True)
def inference():
    with torch.inference_mode():
        yield


def plainly(network, rules, task, beam):
    return BeamSearch(network, rules, Room.of(task, beam)).run(task)


@pytest.mark.parametrize(("family", "beam"), [("odd_marian", 3), ("odd_t5", 1)])
def test_a_whole_search_through_the_triton_kernels_agrees(interpreter, request, family, beam):
    folder, task = request.getfixturevalue(family), seeded_task([35, 3, 9], [6, 2, 3])
    model, reference = on_triton(folder, "float32"), engine.load(str(folder), "cpu", "float32")

    assert_same_hypotheses(model.search(task, beam), reference.search(task, beam))
    assert model.kernels.workspace.replayed


def test_a_gpu_is_chosen_and_translates_with_links_in_half_precision(interpreter, card, odd_marian, exact):
    model = engine.load(str(odd_marian))

    found, expected = (one.translate(ENGLISH[3:4], "en", "zh", 1, align=[0])[0] for one in (model, exact))

    assert model.kernels.precision == "float16"
    assert found.text[:3] == expected.text[:3] != ""
    assert found.links


@pytest.mark.parametrize(("beam", "prune"), [(1, False), (4, False), (4, True), (5, True)])
@pytest.mark.parametrize("most_rows_unpolled", [20, 10**6])
def test_a_kept_room_serves_one_task_after_another(exact, monkeypatch, beam, prune, most_rows_unpolled):
    monkeypatch.setattr(graphs, "MOST_ROWS_UNPOLLED", most_rows_unpolled)
    rules, workspace = replace(exact.rules, prune=prune), HostWorkspace()
    search = ReplayedSearch(exact.network, rules, workspace)

    for task in (
        seeded_task(range(2, 18), range(30, 14, -1)),
        seeded_task([40, 2], [3, 25], seed=1, first=7),
        seeded_task([5] * 9, [12] * 9, seed=2),
    ):
        assert_same_hypotheses(search(task, beam), plainly(exact.network, rules, task, beam))

    assert len(workspace.recorded) == len(set(workspace.recorded)) > 1


def test_the_longest_output_fits_its_room(exact):
    rules, task = replace(exact.rules, banned=exact.rules.end), seeded_task([4], [graphs.SHORT])

    found = ReplayedSearch(exact.network, rules, HostWorkspace())(task, 2)

    assert len(found[0].tokens) == graphs.SHORT - 1
    assert_same_hypotheses(found, plainly(exact.network, rules, task, 2))


def test_a_small_request_after_a_large_one_runs_few_rows(exact):
    workspace = HostWorkspace()
    search = ReplayedSearch(exact.network, exact.rules, workspace)
    search(seeded_task([3] * 70, [4] * 70), 4)
    workspace.recorded.clear()

    search(seeded_task([3], [4]), 4)

    assert workspace.recorded == [graphs.LEAST_ROWS]


def test_graphs_are_recorded_again_once_their_memory_has_moved(exact):
    workspace, task = HostWorkspace(), seeded_task([3], [4])
    search = ReplayedSearch(exact.network, exact.rules, workspace)
    search(task, 4)

    workspace.buffer(len(workspace.buffer(1)) + 1)
    search(task, 4)

    assert workspace.recorded == [graphs.LEAST_ROWS] * 2


def test_a_sentence_that_overflows_is_unfinished_and_spares_the_others(interpreter, odd_marian, exact):
    model, task = on_triton(odd_marian, "float32"), seeded_task([4, 4], [3, 3])
    model.search(task, 2)
    model.network.encoder.embedding = model.network.encoder.embedding.clone()
    model.network.encoder.embedding[task.sources[0][0]] = torch.nan

    broken, sound = model.search(task, 2)

    assert (broken.tokens, broken.finished) == ([], False)
    assert_same_hypotheses([sound], exact.search(task, 2)[1:])
