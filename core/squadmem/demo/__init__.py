"""A small company's memory, dated relative to today, to explore without risk."""

import datetime as dt
import re
import tomllib
from pathlib import Path

FIRST_SQUAD = "produto/loja/frontend"  # Where a visitor starts.


def dated(text: str, today: dt.date) -> str:
    return re.sub(r"\{\{(\d+)\}\}", lambda match: str(today - dt.timedelta(int(match[1]))), text)


def files(today: dt.date, name: str = "company") -> dict[str, str]:
    return tomllib.loads(dated(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"), today))
