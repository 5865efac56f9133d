"""The sidebar and its panels."""
