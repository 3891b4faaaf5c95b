"""The errors that users see. Each message says what happened and what to do next."""

NO_MCP = "The MCP server needs the mcp extra: install squadmem again as `squadmem[mcp]`."


class SquadmemError(Exception):
    """A refusal or a failure that changed nothing."""


class NoWorkspaceError(SquadmemError):
    """No workspace lies at or above the starting folder."""


class UnreadableError(SquadmemError):
    """A file cannot be read as text, so it is never written to either."""

    def __init__(self, path: str, cause: str, remedy: str) -> None:
        super().__init__(f"{path}: {cause}. {remedy}")
        self.path, self.cause, self.remedy = path, cause, remedy


class StaleError(SquadmemError):
    """A file changed between planning and applying."""


class SecretError(SquadmemError):
    """Text holds an unmistakable credential."""


def explain(error: BaseException) -> str:
    """One line for any failure, whether we raised it or the system did."""
    if isinstance(error, SquadmemError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"{type(error).__name__}: {error}"
