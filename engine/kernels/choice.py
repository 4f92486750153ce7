"""Which kernels serve a device and a precision."""

import torch

from engine.errors import EngineError
from engine.kernels.reference import Kernels


def choose_kernels(device: str | None, precision: str | None) -> Kernels:
    """By default, the fastest that this machine has."""
    if device is None:
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu":
        return _cpu_kernels(precision)
    if not device.startswith("cuda"):
        raise EngineError(f"The device must be cpu or cuda, not {device}.")
    if not torch.cuda.is_available():
        raise EngineError("PyTorch sees no CUDA device. Install its CUDA build, or use the device cpu.")
    return Kernels(torch.device(device))


def _cpu_kernels(precision: str | None) -> Kernels:
    from engine.kernels.cpu.float32 import CpuKernels
    from engine.kernels.cpu.int8 import Int8Kernels

    # Elsewhere, as on Arm, oneDNN has no fast kernel for our unsigned input.
    has_int8 = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2", False)
    offered = {kind.precision: kind for kind in ([Int8Kernels] if has_int8 else []) + [CpuKernels]}
    if precision and precision not in offered:
        raise EngineError(f"On this processor the precision must be {' or '.join(offered)}, not {precision}.")
    return offered[precision or next(iter(offered))](torch.device("cpu"))
