"""The drawing passes of an OceanView. Each paints one thing in the scene."""
