"""What the corpus's programs read: seeded, made once, and readable by anyone."""
import itertools
import os
import random
import shutil
import subprocess
from pathlib import Path
from typing import Callable

ZLIB_EXAMPLES = Path("/usr/share/doc/zlib1g-dev/examples")
C_SOURCES = ["enough", "example", "fitblk", "gun", "gzappend", "gzjoin", "gzlog", "gznorm",
             "minigzip", "zpipe", "zran"]

# PostgreSQL refuses to run as root.
AS_DATABASE_OWNER = "setpriv --reuid=65534 --regid=65534 --keep-groups"
POSTGRES = "$(pg_config --bindir)"

JAVA_CLASS = """import java.util.*;
import java.util.stream.*;
class Table{number} {{
    record Row(String name, int size) {{}}
    Map<String, Integer> totals(List<Row> rows) {{
        return rows.stream().filter(row -> row.size() > {number})
            .collect(Collectors.groupingBy(Row::name, Collectors.summingInt(Row::size)));
    }}
}}
"""


def environment(home: Path) -> dict[str, str]:
    """The same for every user, with Debian's programs alone."""
    return {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "HOME": str(home), "TMPDIR": str(home)}


def shell(script: str, folder: Path) -> None:
    subprocess.run(["bash", "-ec", script], cwd=folder, env=environment(folder), check=True,
                   stdout=subprocess.DEVNULL)


def prose(count: int, seed: int) -> list[str]:
    """Lines of ten words, whose frequencies follow Zipf's law."""
    draw = random.Random(seed)
    words = ["".join(draw.choices("etaoinshrdlucmfwypvbgk", k=draw.randint(2, 9)))
             for _ in range(30_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return [" ".join(draw.choices(words, cum_weights=weights, k=10)) + "\n" for _ in range(count)]


def make_text(folder: Path) -> None:
    lines = prose(600_000, seed=1)
    for name, count in ("large", 600_000), ("medium", 200_000), ("small", 60_000), ("page", 500):
        (folder / name).write_text("".join(lines[:count]))


def make_repository(folder: Path) -> None:
    """200 files, with ten commits that each change all of them."""
    lines, draw = prose(100_000, seed=2), random.Random(2)
    files = [lines[start:start + 500] for start in range(0, len(lines), 500)]
    shell("git init -q -b main", folder)
    for _ in range(10):
        for number, content in enumerate(files):
            content[draw.randrange(len(content))] = draw.choice(lines)
            (folder / f"{number}.txt").write_text("".join(content))
        shell("git -c core.compression=1 add . && "
              "git -c user.name=corpus -c user.email= -c gc.auto=0 commit -qm change", folder)


def make_c(folder: Path) -> None:
    shutil.copytree(ZLIB_EXAMPLES, folder, dirs_exist_ok=True)
    objects = " ".join(f"{name}.o" for name in C_SOURCES)
    (folder / "Makefile").write_text(
        f"VPATH = {folder}\nall: examples.a minigzip gun\n"
        f"examples.a: {objects}\n\tar rcs $@ $^\nLDLIBS = -lz\n")
    (folder / "build.ninja").write_text(
        "rule cc\n  command = cc -w -O2 -pipe -MD -MF $out.d -c $in -o $out\n"
        "  depfile = $out.d\n  deps = gcc\nrule ar\n  command = ar rcs $out $in\n"
        + "".join(f"build {name}.o: cc {folder}/{name}.c\n" for name in C_SOURCES)
        + f"build examples.a: ar {objects}\n")


def make_java(folder: Path) -> None:
    for number in range(4):
        (folder / f"Table{number}.java").write_text(JAVA_CLASS.format(number=number))


def make_database(folder: Path) -> None:
    os.chown(folder, 65534, 65534)
    shell(f"{AS_DATABASE_OWNER} {POSTGRES}/initdb --no-sync --auth=peer -D data", folder)
    (folder / "query.sql").write_text(
        "SELECT count(DISTINCT md5(n::text)) FROM generate_series(1, 1000) n;\n")


MAKERS: dict[str, Callable[[Path], None]] = {
    "text": make_text, "repository": make_repository, "c": make_c, "java": make_java,
    "database": make_database,
}


def prepare(work: Path) -> None:
    """Makes what is not in the folder yet."""
    os.umask(0o022)
    for name, make in MAKERS.items():
        folder, finished = work / name, work / f"{name}.finished"
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(folder)
            finished.touch()
