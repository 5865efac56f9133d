"""The sidebar. Each panel takes its slice of the space, and fills it with controls."""
