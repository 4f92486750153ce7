"""NVIDIA GPUs: Triton kernels between cuBLAS products, and CUDA graphs."""
