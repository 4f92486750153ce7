"""The web process. Its argument is the file descriptor of a listening socket."""

import socket
import sys

import waitress
from django.conf import settings

from formats.limits import MEGABYTE
from translator_site.wsgi import application

THREADS = 16  # A slow download holds one.

if __name__ == "__main__":
    waitress.serve(
        application,
        sockets=[socket.socket(fileno=int(sys.argv[1]))],
        threads=THREADS,
        max_request_body_size=(settings.VERSO_LIMITS.file_mb + 10) * MEGABYTE,
        asyncore_use_poll=True,
        url_scheme=settings.VERSO_URL.scheme or "http",
        ident="Verso",
    )
