"""The error that is meant for the user. Any other exception is a fault in Wator itself."""


class UserError(ValueError):
    """Bad input. Its message is a whole explanation, fit to be shown as it is."""
