"""What translated code is built on, by Numba's extension API. Only `build.py` imports this."""
