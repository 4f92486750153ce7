import os
import stat
import subprocess
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

from tests import samples
from tests.site.actions import create_administrator, download, sign_in, translate
from tests.site.server import VERSO, wait_for


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def all_processes(server):
    wait_for(lambda: all(worker.children() for worker in server.services("celery")))
    return psutil.Process(server.process.pid).children(recursive=True)


def test_a_new_site_is_private_and_ctrl_c_stops_all_of_it(serve):
    server = serve()
    processes = all_processes(server)
    with pytest.raises(HTTPError) as missing:
        urlopen(server.url + "no-such-page/")
    second = subprocess.run([VERSO, "serve"], env=server.environment, capture_output=True, text=True)

    assert server.url.startswith("http://127.0.0.1:")
    with missing.value as response:
        assert b"DEBUG" not in response.read()
    assert not any(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for path in server.home.iterdir())
    assert (second.returncode, "already serving" in second.stderr) == (1, True)
    assert server.stop() == 0
    wait_for(lambda: all(map(is_gone, processes)))


def test_killed_processes_come_back_and_the_job_is_finished(serve, page, tmp_path, t5):
    server = serve("--model", samples.T5, VERSO_LEASE_SECONDS="3")
    source = samples.text_file(tmp_path / "long.txt", [f"The house has {n} rooms." for n in range(2, 602)])
    create_administrator(page, server)
    translate(page, [source])
    expect(page.get_by_text("Translating")).to_be_visible()

    killed = server.services()
    for process in killed:
        process.kill()

    expect(page.get_by_text("1 of 1 translated")).to_be_visible()
    assert len(killed) == len(server.services()) == 4
    assert samples.text_of(download(page, "Download long.txt", tmp_path)).count("Das Haus") == 600


def test_a_killed_server_leaves_no_process_and_starts_again_with_its_data(serve, page):
    first = serve()
    create_administrator(page, first)
    processes = all_processes(first)

    first.process.kill()
    wait_for(lambda: all(map(is_gone, processes)))
    second = serve()

    page.context.clear_cookies()
    page.goto(second.url)
    sign_in(page)
    assert "/setup/" not in second.output


def test_a_machine_without_redis_still_translates(serve, page, tmp_path):
    server = serve("--model", "pseudo", PATH=os.devnull)
    create_administrator(page, server)

    translate(page, [samples.text_file(tmp_path / "note.txt", ["The table"])])

    assert samples.text_of(download(page, "Download note.txt", tmp_path)) == "Thée táablée"
    assert "Redis is not installed" in server.output
