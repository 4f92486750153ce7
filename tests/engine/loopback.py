"""A hub and a chat server, on loopback."""

import hashlib
import json
import os
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from huggingface_hub import constants
from safetensors.numpy import save

from tests.site.server import VERSO

COMMIT = "1" * 40
# A model as the store sees one. It cannot be loaded.
MODEL_FILES = {
    "config.json": b'{"model_type": "m2m_100"}',
    "sentencepiece.bpe.model": b"pieces",
    "vocab.json": b"{}",
    "model.safetensors": save({"weights": np.zeros(200)}),
}


class Handler(BaseHTTPRequestHandler):
    def send(self, status, body=b"", headers=None):
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **(headers or {})}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Hub(Handler):
    """Gives the models in `server.models`, and refuses all others."""

    def do_GET(self):
        if self.path.startswith("/api/models/"):
            name = self.path.removeprefix("/api/models/").partition("?")[0]
            self.server.asked.append(name)
            if self.server.hangs_up:
                return None
            files = [{"rfilename": file} for file in self.server.models.get(name, ())]
            return self.send(200 if files else 403, json.dumps({"id": name, "siblings": files}).encode())
        name, _, rest = self.path[1:].partition("/resolve/")
        file = rest.partition("/")[2]
        if file not in self.server.models.get(name, ()):
            return self.send(404)
        self.server.sent.append(file)
        content = self.server.models[name][file]
        return self.send(200, content, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(content).hexdigest()})

    do_HEAD = do_GET


class Chat(Handler):
    """Answers with `server.answer(text)`: a reply, or a status with its body and headers."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = request["messages"][-1]["content"]
        self.server.asked.append(text)
        self.server.last = (self.path, request["model"], self.headers["Authorization"])
        answer = self.server.answer(text)
        self.send(*(completion(answer) if isinstance(answer, str) else answer))


def completion(content, reason="stop"):
    return 200, json.dumps({"choices": [{"message": {"content": content}, "finish_reason": reason}]}).encode()


@contextmanager
def serving(handler, **attributes):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes, asked=[], url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def serving_hub():
    return serving(Hub, models={}, sent=[], hangs_up=False)


def run_verso(hub, folder, *arguments):
    """The command, with its models and its cache in the folder."""
    environment = os.environ | {
        "HF_ENDPOINT": hub.url,
        "HF_HUB_CACHE": str(folder / "cache"),
        "HF_HUB_ETAG_TIMEOUT": str(10**9),
        "HF_HUB_OFFLINE": "0",
        "VERSO_MODELS": str(folder / "models"),
        "no_proxy": "127.0.0.1",
    }
    return subprocess.run([VERSO, *map(str, arguments)], env=environment, capture_output=True, text=True)


def go_offline(monkeypatch, folder):
    """Leave this process no hub and no models. Return the folder for its own."""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder / "cache"))
    monkeypatch.setenv("VERSO_MODELS", str(folder / "models"))
    return folder / "models"


def save_model(folder, **changes):
    folder.mkdir(parents=True)
    for name, content in (MODEL_FILES | changes).items():
        (folder / name).write_bytes(content)
    return folder
