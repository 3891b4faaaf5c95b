"""squadmem.toml, which is optional."""

from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import fold

FILE = "squadmem.toml"
MIN_BUDGET = 200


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
    def choice(key: str, *allowed: str) -> str | None:
        value = fold(str(table.pop(key))).strip().partition("-")[0] if key in table else None
        if value is not None and value not in allowed:
            raise SquadmemError(f"{key} must be " + " or ".join(f'"{name}"' for name in allowed))
        return value

    custom = None
    if (days := table.pop("thresholds", None)) is not None:
        named = [days.get(key) for key in Preset._fields[1:]] if isinstance(days, dict) else days
        custom = _custom(named if isinstance(named, list) else [])
        if isinstance(days, dict) and len(days) > 3:
            raise SquadmemError(
                "[thresholds] holds only summary, oneliner and archive; put other settings above it"
            )
    preset = preset_named(str(table.pop("preset", "custom" if custom else "moderado")), custom)
    budget = table.pop("budget", Settings().budget)
    if type(budget) is not int or budget < MIN_BUDGET:
        raise SquadmemError(
            f"budget must be a whole number of characters, {MIN_BUDGET} or more, without quotes"
        )
    folders = table.pop("extra_folders", [])
    if not isinstance(folders, list) or not all(isinstance(folder, str) for folder in folders):
        raise SquadmemError('extra_folders must be a list, such as ["docs"]')
    return Settings(
        choice("language", "en", "pt") or "en",
        preset,
        custom,
        budget,
        choice("date_order", "dmy", "mdy"),
        tuple(folder.replace("\\", "/").removeprefix("./").rstrip("/") for folder in folders),
        choice("decay_on_session_end", "true", "false") == "true",
        tuple(table),
    )


def with_preset(text: str, preset: Preset) -> str:
    """The settings with another preset, and every comment where it was."""
    import tomlkit

    table = tomlkit.parse(text.replace("\xa0", " "))
    table["preset"] = preset.name
    if preset.name == "custom" and parse(text).custom != preset:
        table["thresholds"] = dict(zip(Preset._fields[1:], preset.days, strict=True))
    return tomlkit.dumps(table)
