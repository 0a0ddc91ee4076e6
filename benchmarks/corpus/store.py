"""A corpus on disk: for each program, its recordings in NAME.xz and their index in NAME.json."""
import json
import lzma
from pathlib import Path
from typing import NamedTuple

RECORDINGS = Path(__file__).resolve().parent / "recordings"
PROGRAM_SETS = ["tuning", "held-out"]
SHAPE_SETS = ["shapes", "extra shapes"]


class Index(NamedTuple):
    name: str
    set: str
    truth: float  # the quiet wall time: a shape's in seconds, a program's per second of CPU time
    quiet: list[float]  # what the truth is the median of
    recordings: list[tuple[str, str]]  # the collector and the condition of each, in order


def archive_of(folder: Path, name: str) -> Path:
    return folder / f"{name}.xz"


def save(folder: Path, index: Index, recordings: list[bytes]) -> None:
    packed = lzma.compress(b"".join(recordings))
    folder.mkdir(parents=True, exist_ok=True)
    archive_of(folder, index.name).write_bytes(packed)
    (folder / f"{index.name}.json").write_text(json.dumps(index._asdict()) + "\n")


def indexes_in(folder: Path) -> list[Index]:
    return [Index(**json.loads(archive.with_suffix(".json").read_text()))
            for archive in sorted(folder.glob("*.xz"))]
