"""Which kernels this processor can run."""

import os

import torch

from engine.kernels.cpu.float32 import CpuKernels
from engine.kernels.cpu.int8 import Int8Kernels
from engine.kernels.cpu.vnni import VnniKernels


def suitable_kernels() -> list[type[CpuKernels]]:
    """The fastest first. On Arm, oneDNN has no fast kernel for our unsigned input, so it takes float32."""
    features = torch.cpu.get_capabilities()
    # oneDNN can use AMX, which is wider than VNNI. Its own variable can ask for an older processor's path.
    prefers_onednn = features.get("amx_int8") or "ONEDNN_MAX_CPU_ISA" in os.environ
    vnni: list[type[CpuKernels]] = [VnniKernels] if features.get("avx512_vnni") else []
    onednn = [Int8Kernels] if features.get("avx2") and torch.backends.mkldnn.is_available() else []
    return [*onednn, *vnni, CpuKernels] if prefers_onednn else [*vnni, *onednn, CpuKernels]
