"""What the library's tests share: running a host, and reading what it left."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WALLTALLY_BUILD", ROOT / "build")).resolve()
SOURCES = ROOT / "tests" / "library" / "hosts"
PROGRAMS = BUILD / "tests" / "library"
ARCHIVE = BUILD / "libwalltally.a"
SHARED = BUILD / "libwalltally.so"
COUNTER = BUILD / "libwalltally-malloc.so"
LINK_SHARED = [SHARED, f"-Wl,-rpath,{BUILD}"]
SANITIZED = bool(os.environ.get("WALLTALLY_SANITIZE"))
MS = 10**6

unsanitized = pytest.mark.skipif(SANITIZED, reason="a sanitizer's runtime is in the way")


def run(*command, status=0, input="", cwd=None, **variables):
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("WALLTALLY_")}
    environment["TSAN_OPTIONS"] = "atexit_sleep_ms=0"
    environment.update({name: str(value) for name, value in variables.items()})
    result = subprocess.run(command, env=environment, cwd=cwd, input=input, capture_output=True,
                            encoding="utf-8", timeout=120)
    if result.returncode == 77:
        pytest.skip(result.stderr)
    assert result.returncode == status, result.stderr
    return result


def scenario(name, **options):
    return run(PROGRAMS / "scenarios", name, **options)


def reported(folder, *command, **options):
    """The report that a host writes at exit, with what it printed under "printed"."""
    result = run(*command, cwd=folder, WALLTALLY_OUTPUT="report.json", **options)
    return {**json.loads((folder / "report.json").read_text()), "printed": result.stdout}


def report_of(folder, name, **options):
    return reported(folder, PROGRAMS / "scenarios", name, **options)


def read_channels(folder):
    """The merged report of a folder of channels, and the figures of each channel."""
    result = run(PROGRAMS / "reader", folder)
    return json.loads(result.stdout), [json.loads(line) for line in result.stderr.splitlines()]


def compile_host(output, source, *flags, compiler="cc"):
    path = shutil.which(compiler) or pytest.skip(f"{compiler} is not installed")
    language = "c++" if "++" in compiler else "c"
    run(path, "-I", ROOT / "include", "-o", output, "-x", language, SOURCES / source, "-x", "none",
        *flags, "-pthread", "-ldl")
    return output


def phases(report):
    """Every phase by its path, such as "compile/parse"."""
    def walk(children, prefix):
        for child in children:
            yield prefix + child["name"], child
            yield from walk(child["children"], f"{prefix}{child['name']}/")
    return dict(walk(report["phases"], ""))


def counts(report):
    return {path: phase["count"] for path, phase in phases(report).items()}


def by_name(items):
    return {item["name"]: item for item in items}


def warnings(report):
    return {warning["code"]: warning["message"] for warning in report["warnings"]}
