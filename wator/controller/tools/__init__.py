"""What the mouse does outside the sidebar."""
