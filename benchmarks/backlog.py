"""Time a backlog through a real server beside the command line, and urgent pages that arrive behind it."""

import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import docx
import httpx2

sys.path.append(str(Path(__file__).parents[1]))
from tests.site.server import PASSWORD, VERSO, Server

SENTENCES_ON_A_PAGE = 20
SENTENCES_IN_A_PARAGRAPH = 4
URGENT_PAGES = 5


class Site:
    def __init__(self, server: Server) -> None:
        self._client = httpx2.Client(base_url=server.url, timeout=60, trust_env=False)
        self._post(server.setup_link, {"username": "admin", "password1": PASSWORD, "password2": PASSWORD})

    def send(self, paths: list[Path], **fields: str) -> str:
        files = [("files", (path.name, path.read_bytes())) for path in paths]
        return self._post("/", {"source": "en", "target": "de", **fields}, files).headers["Location"]

    def wait(self, batch: str, pause: float) -> None:
        while "hx-get" in (page := self._client.get(batch).text):
            time.sleep(pause)
        assert " failed" not in page

    def _post(self, address: str, fields: dict[str, str], files: list | None = None) -> httpx2.Response:
        form = self._client.get(address).text
        token = dict(re.findall(r'name="(csrfmiddlewaretoken)" value="(\w+)"', form))
        return self._client.post(address, data=fields | token, files=files)


def word_file(path: Path, sentences: list[str]) -> Path:
    document = docx.Document()
    for start in range(0, len(sentences), SENTENCES_IN_A_PARAGRAPH):
        document.add_paragraph(" ".join(sentences[start : start + SENTENCES_IN_A_PARAGRAPH]))
    document.save(path)
    return path


@click.command(help=__doc__)
@click.argument("english", type=click.Path(exists=True, path_type=Path))
@click.option("--model", default="google-t5/t5-small", show_default=True)
@click.option("--documents", default=50, show_default=True)
def main(english: Path, model: str, documents: int) -> None:
    sentences = english.read_text("utf-8").splitlines()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def cut(name: str, count: int) -> Path:
            return word_file(folder / f"{name}.docx", [sentences.pop() for _ in range(count)])

        warm_up, *memos = (cut(f"memo {number}", SENTENCES_ON_A_PAGE) for number in range(URGENT_PAGES + 1))
        each = len(sentences) // documents
        backlog = [cut(f"report {number}", each) for number in range(documents)]
        server = Server(folder, "--model", model)
        try:
            site = Site(server)
            site.wait(site.send([warm_up]), 0.2)
            start = time.perf_counter()
            site.wait(site.send(backlog), 0.7)
            print(
                f"{documents} files of {each} sentences, on the server: {time.perf_counter() - start:.1f} s"
            )
            site.send(backlog)
            for memo in memos:
                time.sleep(2)
                start = time.perf_counter()
                site.wait(site.send([memo], urgent="on"), 0.1)
                print(f"An urgent page behind them: {time.perf_counter() - start:.1f} s")
        finally:
            server.stop()
        command = [VERSO, "translate", *backlog, "--from", "en", "--to", "de", "--model", model]
        start = time.perf_counter()
        subprocess.run(command, env=server.environment, check=True, capture_output=True)
        print(f"The same files on the command line: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
