"""Wator: a predator-prey ocean."""
