"""How the command fails."""


class DriverError(Exception):
    """A message for the user, which needs no traceback."""

    def __init__(self, message: str) -> None:
        super().__init__(f"xcuf: error: {message}")


class ToolError(DriverError):
    """A tool failed, and has said why."""

    def __init__(self, output: str) -> None:
        Exception.__init__(self, output.rstrip())
