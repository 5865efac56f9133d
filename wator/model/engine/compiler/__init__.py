"""Turns a Fish class into machine code: translate, then build with Numba, then keep it."""
