"""The layers of an OceanView. Each paints one thing in the scene."""
