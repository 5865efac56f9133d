"""The grid, the order of turns, threads and dice. It names no species, and is handed their code."""
