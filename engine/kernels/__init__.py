"""The tensor operations that decoding spends its time in."""
