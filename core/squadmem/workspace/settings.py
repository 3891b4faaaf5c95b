"""squadmem.toml, which is optional."""

from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import fold

FILE = "squadmem.toml"
MIN_BUDGET = 200
_THRESHOLDS = ("summary", "oneliner", "archive")


class Preset(NamedTuple):
    """The effective ages, in days, past which a memory enters each stage."""

    name: str
    summary: int
    oneliner: int
    archive: int

    @property
    def days(self) -> tuple[int, int, int]:
        return self.summary, self.oneliner, self.archive


PRESETS = (Preset("conservador", 14, 60, 180), Preset("moderado", 7, 30, 90), Preset("agressivo", 3, 14, 45))
_ENGLISH = dict(zip(("conservative", "moderate", "aggressive"), PRESETS, strict=True))


class Settings(NamedTuple):
    language: str = "en"
    preset: Preset = PRESETS[1]
    custom: Preset | None = None
    budget: int = 40_000
    date_order: str | None = None
    extra_folders: tuple[str, ...] = ()
    decay_on_session_end: bool = False
    recall: bool = True
    unknown: tuple[str, ...] = ()  # Keys that mean nothing here, for `check` to report.


def preset_named(name: str, custom: Preset | None = None) -> Preset:
    """A preset by its Portuguese or English name, or thresholds written as 10/40/120."""
    known = {preset.name: preset for preset in (*PRESETS, custom) if preset} | _ENGLISH
    name = fold(name).strip()
    if name in known:
        return known[name]
    if name == "custom":
        raise SquadmemError(f"The custom preset needs [thresholds] in {FILE}, or days such as 10/40/120.")
    parts = [part.strip() for part in name.split("/")]
    if len(parts) == 3 and all(part.isdecimal() and len(part) < 7 for part in parts):
        return _custom([int(part) for part in parts])
    raise SquadmemError(
        f"No preset is called {name!r}. Use conservador, moderado, agressivo, or days such as 10/40/120."
    )


def _custom(days: list[object]) -> Preset:
    whole = [day for day in days if type(day) is int and 0 <= day < 1_000_000]
    if len(whole) != 3 or len(days) != 3 or not whole[0] < whole[1] < whole[2]:
        raise SquadmemError(
            "Thresholds must be three rising whole numbers of days: summary, oneliner and archive."
        )
    return Preset("custom", *whole)


def parse(text: str) -> Settings:
    if not text.strip():
        return Settings()
    import tomllib

    try:
        return _settings(tomllib.loads(text.replace("\xa0", " ")))
    except (ValueError, RecursionError, SquadmemError) as error:
        raise SquadmemError(f"{FILE}: {str(error).rstrip('.')}. Fix that line, or remove it.") from None


def _settings(table: dict[str, object]) -> Settings:
    """Each step takes its key out of the table, so the keys that remain are unknown."""
    custom = _take_thresholds(table)
    default_preset = "custom" if custom else "moderado"
    return Settings(
        custom=custom,
        preset=preset_named(str(table.pop("preset", default_preset)), custom),
        budget=_take_budget(table),
        extra_folders=_take_extra_folders(table),
        language=_take_choice(table, "language", "en", "pt") or "en",
        date_order=_take_choice(table, "date_order", "dmy", "mdy"),
        decay_on_session_end=_take_choice(table, "decay_on_session_end", "true", "false") == "true",
        recall=_take_choice(table, "recall", "true", "false") != "false",
        unknown=tuple(table),
    )


def _take_thresholds(table: dict[str, object]) -> Preset | None:
    days = table.pop("thresholds", None)
    if days is None:
        return None
    if not isinstance(days, dict):
        return _custom(days if isinstance(days, list) else [])
    custom = _custom([days.get(key) for key in _THRESHOLDS])
    if len(days) > len(_THRESHOLDS):
        raise SquadmemError(
            "[thresholds] holds only summary, oneliner and archive; put other settings above it"
        )
    return custom


def _take_budget(table: dict[str, object]) -> int:
    budget = table.pop("budget", Settings().budget)
    if type(budget) is not int or budget < MIN_BUDGET:
        raise SquadmemError(
            f"budget must be a whole number of characters, {MIN_BUDGET} or more, without quotes"
        )
    return budget


def _take_extra_folders(table: dict[str, object]) -> tuple[str, ...]:
    folders = table.pop("extra_folders", [])
    if not isinstance(folders, list) or not all(isinstance(folder, str) for folder in folders):
        raise SquadmemError('extra_folders must be a list, such as ["docs"]')
    return tuple(folder.replace("\\", "/").removeprefix("./").rstrip("/") for folder in folders)


def _take_choice(table: dict[str, object], key: str, *allowed: str) -> str | None:
    if key not in table:
        return None
    value, _, _ = fold(str(table.pop(key))).strip().partition("-")  # pt-BR is pt.
    if value not in allowed:
        raise SquadmemError(f"{key} must be " + " or ".join(f'"{name}"' for name in allowed))
    return value


def with_preset(text: str, preset: Preset) -> str:
    """The settings with another preset, and every comment where it was."""
    import tomlkit

    table = tomlkit.parse(text.replace("\xa0", " "))
    table["preset"] = preset.name
    if preset.name == "custom" and parse(text).custom != preset:
        table["thresholds"] = dict(zip(_THRESHOLDS, preset.days, strict=True))
    return tomlkit.dumps(table)
