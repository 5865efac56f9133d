"""Files in the window: opening, saving, the autosave, exports, and a student's fish files."""
