"""Kernels for CPUs, in Numba. Products are our own, oneDNN's or BLAS's, whichever suits the processor."""

import os

from engine.cache import cache_folder

# Numba would write beside the code, which may be read-only.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
