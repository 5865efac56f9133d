"""The games beside the sandbox: steering a fish, and challenges."""
