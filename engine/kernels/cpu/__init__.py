"""Kernels for CPUs, in Numba. Products are our own, oneDNN's or BLAS's, whichever suits the processor."""
