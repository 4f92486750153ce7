"""Which kernels serve a device and a precision."""

import logging
import re

import torch

from engine.errors import EngineError
from engine.kernels.cuda.plain import GpuKernels
from engine.kernels.cuda.workspace import workspace_of
from engine.kernels.reference import Kernels
from engine.models.architecture import Architecture

log = logging.getLogger(__name__)
FIRST_WITH_BFLOAT16 = (8, 0)  # Older cards only emulate it.


def choose_kernels(device: str | None, precision: str | None, architecture: Architecture) -> Kernels:
    """By default, the fastest that this machine has."""
    if device is None:
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        return _cpu_kernels(precision, architecture)
    if not re.fullmatch(r"cuda(:(0|[1-9][0-9]*))?", device):
        raise EngineError(f"The device must be cpu or cuda, not {device}.")
    if not torch.cuda.is_available():
        raise EngineError("PyTorch sees no CUDA device. Install its CUDA build, or use the device cpu.")
    if int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise EngineError(
            f"There is no device {device}; PyTorch sees {torch.cuda.device_count()}, from cuda:0."
        )
    return _gpu_kernels(torch.device(device), precision, architecture)


def fall_back(device: torch.device, cause: Exception) -> Kernels:
    log.warning(
        "The fast GPU kernels cannot be used, so plain PyTorch serves instead, in float32 and slower. %s: %s",
        type(cause).__name__,
        str(cause),
    )
    return GpuKernels(workspace_of(device))


def _gpu_kernels(device: torch.device, precision: str | None, architecture: Architecture) -> Kernels:
    offered = [
        *["float16"] * (not architecture.overflows_float16),
        *["bfloat16"] * (torch.cuda.get_device_capability(device) >= FIRST_WITH_BFLOAT16),
        "float32",
    ]
    if precision and precision not in offered:
        raise EngineError(
            f"For this model on this GPU the precision must be {' or '.join(offered)}, not {precision}."
        )
    try:
        from engine.kernels.cuda.fused import TritonKernels
    except Exception as error:  # A Triton that does not suit this PyTorch fails in many ways.
        return fall_back(device, error)
    return TritonKernels(workspace_of(device), precision or offered[0], architecture.decoder)


def _cpu_kernels(precision: str | None, architecture: Architecture) -> Kernels:
    from engine.kernels.cpu.processor import suitable_kernels

    kinds = suitable_kernels()
    offered = list(dict.fromkeys(kind.precision for kind in kinds))
    if precision and precision not in offered:
        raise EngineError(f"On this processor the precision must be {' or '.join(offered)}, not {precision}.")
    return next(kind for kind in kinds if precision in (None, kind.precision))(architecture.decoder)
