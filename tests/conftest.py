"""With WALLTALLY_NO_SKIPS set, as in CI, the machine has all that the tests need: a skip fails."""
import os
import re

import pytest

# What no machine can promise: a quiet moment, and being root and another user at once.
ALWAYS_EXCUSED = ("overflowed a ring while walltally was held up", "the helper got no CPU",
                  "root can read any program")


def is_excused(reason):
    if os.environ.get("WALLTALLY_SANITIZE") and re.search("sanitiz", reason):
        return True  # the plain build runs it
    return any(excuse in reason for excuse in ALWAYS_EXCUSED)


def forbid_skip(report):
    if not os.environ.get("WALLTALLY_NO_SKIPS") or not report.skipped:
        return
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else str(report.longrepr)
    if not is_excused(reason):
        report.outcome = "failed"
        report.longrepr = f"WALLTALLY_NO_SKIPS is set, and this would have been skipped. {reason}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    forbid_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    forbid_skip((yield).get_result())
