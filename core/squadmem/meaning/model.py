"""The one model: where it comes from, and how an installed copy is known to be whole."""

import importlib.util
import os
import zlib

from squadmem.errors import SquadmemError
from squadmem.linking.checkout import read_small

NAME = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
WEIGHTS, PIECES, SHAPE = "model.safetensors", "sentencepiece.bpe.model", "config.json"
SHA256 = {
    SHAPE: "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
    PIECES: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    WEIGHTS: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
}
DOWNLOAD_MB, INSTALLED_MB = 219, 120
SEAL = "checksums.txt"
# Half of the pieces are of other scripts. The rest load in half the time, and cut Latin text alike.
LATIN_PIECES, NOT_LATIN = "latin.model", r"[^\0-\u024f\u2000-\u2581]"
_INSTALLED = {"config.json", "model.bin", "vocabulary.json", PIECES, LATIN_PIECES}
_LIBRARIES = ("ctranslate2", "huggingface_hub", "ml_dtypes", "numpy", "safetensors", "sentencepiece")


def require_libraries() -> None:
    if not all(map(importlib.util.find_spec, _LIBRARIES)):
        raise SquadmemError(
            "Search by meaning needs the `meaning` extra. In squadmem's clone, run "
            '`pipx install --force ".[meaning]"`, or the same with uv or pip.'
        )


def seal_of(folder: str) -> str:
    """A checksum of each installed file."""
    lines = []
    for name in sorted(set(os.listdir(folder)) & _INSTALLED):
        checksum = 0
        with open(os.path.join(folder, name), "rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        lines.append(f"{checksum:08x} {name}\n")
    return "".join(lines)


def is_whole(folder: str) -> bool:
    try:
        seal = read_small(os.path.join(folder, SEAL))
        return bool(seal) and seal == seal_of(folder)
    except OSError:
        return False


def damaged(folder: str) -> SquadmemError:
    return SquadmemError(
        f"The model in {folder} is missing or damaged. `squadmem meaning on` fetches it again."
    )
