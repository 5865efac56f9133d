"""Lessons, challenges, contests and steering in the window. `loader.py` opens them all."""
