"""RapidOCR's networks. They are run from the files in its wheel, so nothing can start a download."""

import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.cache import cached
from formats.ocr.reading.model import Pixels

DETECTOR = "PP-OCRv6_det_small"
RECOGNISER = "PP-OCRv6_rec_small"
SKIMMER, SKIMMER_HEIGHT = f"{RECOGNISER} for Latin letters", 32
FLIP_FINDER = "ch_ppocr_mobile_v2.0_cls_mobile"
_loading = Lock()


def run(network: str, pixels: Pixels) -> NDArray[np.float32]:
    """Runs on the calling thread alone, and lets other threads run meanwhile."""
    planes = pixels[None] if pixels.ndim == 2 else pixels.transpose(2, 0, 1)[::-1]  # it was trained on BGR
    batch = np.empty((1, 3, *pixels.shape[:2]), np.float32)
    batch[0] = planes * np.float32(1 / 127.5) - 1
    with _loading:
        session = _session(network)
    return session.run(None, {"x": batch})[0][0]


@cache
def alphabet(network: str) -> list[str]:
    """What each of a recogniser's outputs stands for. The first is no character at all."""
    return ["", *_session(network).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(network: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Pages and lines share the cores out better than operators do.
    options.enable_mem_pattern = False  # No two inputs have the same shape.
    options.enable_cpu_mem_arena = network != DETECTOR  # The detector's would hold on to hundreds of MB.
    model = (
        files("rapidocr") / "models" / f"{RECOGNISER if network == SKIMMER else network}.onnx"
    ).read_bytes()
    if network in (RECOGNISER, SKIMMER):
        model = _rewritten(network, model)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _rewritten(network: str, model: bytes) -> bytes:
    def make() -> bytes:
        from formats.ocr.reading import rewriting  # Importing onnx takes most of a second.

        return rewriting.quantised(rewriting.for_latin(model) if network == SKIMMER else model)

    version = zlib.crc32(model + (files(__package__) / "rewriting.py").read_bytes())
    return cached(network, version, make, lambda made, file: file.write_bytes(made), Path.read_bytes)
