"""Each folder under src includes only the layers that src/CMakeLists.txt lets it link."""
import re
import subprocess
from collections import Counter

import pytest
from harness import BUILD, ROOT, tool

SOURCE = ROOT / "src"


def declared():
    text = (SOURCE / "CMakeLists.txt").read_text() + (SOURCE / "lib/CMakeLists.txt").read_text()
    links = {name: set(re.findall(r"tally_(\w+)", rest))
             for name, rest in re.findall(r"walltally_layer\((\w+)([^)]*)\)", text)}
    for name, target in (("cli", "walltally_command"), ("lib", "tally_lib")):
        rest = re.search(rf"target_link_libraries\({target} ([^)]*)\)", text)[1]
        links[name] = set(re.findall(r"tally_(\w+)", rest))
    links["pictures"] = {"report"}  # the part of report that the library leaves out
    return links


def reachable(layer, links):
    return {layer}.union(*(reachable(lower, links) for lower in links[layer]))


@pytest.mark.parametrize("layer", sorted(path.name for path in SOURCE.iterdir() if path.is_dir()))
def test_includes_go_one_way(layer):
    allowed = reachable(layer, declared())
    for path in (SOURCE / layer).rglob("*.[ch]"):
        included = set(re.findall(r'#include "(\w+)/', path.read_text()))
        assert included <= allowed, path


def test_no_global_is_defined_twice():
    """The linker would take the first from among the archives, and say nothing."""
    archives = sorted((BUILD / "src").glob("libtally_*.a"))
    listing = subprocess.run([tool("nm"), "--extern-only", "--defined-only", *archives],
                             capture_output=True, text=True, check=True).stdout
    names = Counter(re.findall(r"^\w+ [TDBR] ([a-z]\w+)$", listing, re.MULTILINE))
    assert "tally_report_init" in names
    assert [name for name, count in names.items() if count > 1] == []
