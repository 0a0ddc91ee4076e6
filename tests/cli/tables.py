"""The verbs and their options, as --help gives them."""
import functools
import re

from harness import walltally


@functools.cache
def verbs():
    return re.findall(r"^  (\w+)  ", walltally("--help").stdout, re.MULTILINE)


@functools.cache
def options_of(verb):
    listed = re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", walltally(verb, "--help").stdout, re.M)
    return {*listed, "--help"}
