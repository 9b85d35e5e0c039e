"""The one error that a command ends with."""


class ToolError(Exception):
    """The message gives the cause and a remedy. It is shown with no traceback."""
