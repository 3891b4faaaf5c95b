"""Everything that can be done to memory. Each module holds one operation, a class of the module's name.

An operation is a named tuple of JSON values with a `plan` method. A face makes one and hands it to
`Store.preview` or `Store.apply`, which see to the lock, recovery, credentials, L1 and the history.
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING

from squadmem import codec
from squadmem.errors import SquadmemError

if TYPE_CHECKING:
    from squadmem.planning import Operation


def to_json(operation: "Operation") -> dict[str, object]:
    return {"operation": type(operation).__module__.rpartition(".")[2], **codec.dump(operation)}


def from_json(value: object) -> "Operation":
    fields = dict(value) if isinstance(value, dict) else {}
    name = str(fields.pop("operation", ""))
    if (
        not name.replace("_", "").isalpha()
        or name[0] == "_"
        or not importlib.util.find_spec(f"{__name__}.{name}")
    ):
        raise SquadmemError(f"No operation is called {name!r}.")
    kind = getattr(importlib.import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
    operation: Operation = codec.load(kind, fields, "the operation")
    return operation
