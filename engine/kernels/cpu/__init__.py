"""Kernels for CPUs: oneDNN or BLAS for products, and Numba for the rest."""
