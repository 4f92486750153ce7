"""NVIDIA GPUs: Triton kernels between cuBLAS products, and CUDA graphs."""

import os

os.environ.setdefault("TRITON_DEFAULT_FP_FUSION", "1")  # Triton warns unless it is told.
