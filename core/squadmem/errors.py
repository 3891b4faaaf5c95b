"""The errors that users see. Each message says what happened and what to do next."""

from collections.abc import Sequence

from squadmem.text import fold


class SquadmemError(Exception):
    """A refusal or a failure that changed nothing."""


class UsageError(SquadmemError):
    """A request with an option that does not apply, or a value that could never be right."""


class UnknownError(SquadmemError):
    """Nothing has that name."""


class NoWorkspaceError(SquadmemError):
    """No workspace lies at or above the starting folder."""


class UnreadableError(SquadmemError):
    """A file cannot be read as text, so it is never written to either."""

    def __init__(self, path: str, cause: str, remedy: str) -> None:
        super().__init__(f"{path}: {cause}. {remedy}")
        self.path, self.cause, self.remedy = path, cause, remedy


class StaleError(SquadmemError):
    """A file changed between planning and applying."""


class BothChangedError(SquadmemError):
    """Someone else changed a field while the sender was changing it too."""

    def __init__(self, field: str) -> None:
        super().__init__(
            f"Someone else changed {field.replace('_', ' ')} too. Saving will ask which text to keep."
        )
        self.field = field


class SecretError(SquadmemError):
    """Text holds an unmistakable credential."""


def is_expected(error: BaseException) -> bool:
    """A refusal, or the system's. Anything else is a fault of ours."""
    return isinstance(error, SquadmemError | OSError)


def explain(error: BaseException) -> str:
    """One line for any failure, whether we raised it or the system did."""
    if isinstance(error, SquadmemError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"{type(error).__name__}: {error}"


def ambiguous(name: str, meanings: Sequence[str]) -> SquadmemError:
    return SquadmemError(f"{name!r} is ambiguous. Name one of: {', '.join(meanings[:12])}.")


def unknown(what: str, name: str, names: Sequence[str], remedy: str) -> SquadmemError:
    """The error for a wrong name, with the closest right ones."""
    from rapidfuzz import fuzz, process

    closest = process.extract(name[:200], names, scorer=fuzz.WRatio, processor=fold, limit=3)
    hint = f"Closest: {', '.join(match[0] for match in closest)}. " if closest else ""
    return UnknownError(f"No {what} is called {name[:200]!r}. {hint}{remedy}")
