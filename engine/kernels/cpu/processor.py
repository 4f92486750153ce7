"""Which kernels this processor can run."""

import os

import torch

from engine.kernels.cpu.float32 import CpuKernels
from engine.kernels.cpu.int8 import Int8Kernels
from engine.kernels.cpu.panels import HAS_VNNI, PanelKernels


def suitable_kernels() -> list[type[CpuKernels]]:
    """The fastest first. On Arm, oneDNN has no fast kernel for our unsigned input, so it takes float32."""
    features = torch.cpu.get_capabilities()
    if not features.get("avx2"):
        return [CpuKernels]
    # oneDNN can use instructions that our kernel does not. Its variable can ask for an older path.
    wider = ["amx_int8"] if HAS_VNNI else ["avx512_bw", "avx_vnni"]
    prefers_onednn = any(map(features.get, wider)) or "ONEDNN_MAX_CPU_ISA" in os.environ
    onednn = [Int8Kernels] if torch.backends.mkldnn.is_available() else []
    return [*onednn, PanelKernels, CpuKernels] if prefers_onednn else [PanelKernels, *onednn, CpuKernels]
