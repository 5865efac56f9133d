"""Writing a fish in the window: the open files, their unsaved text, and the words to offer."""
