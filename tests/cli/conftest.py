"""The fixture `live`, which runs a test once for each usual collector. See live.py."""
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from harness import PROGRAMS, WALLTALLY

pytest.register_assert_rewrite("live")
from live import USUAL_WAYS, Live  # noqa: E402

refusals = {}


@pytest.fixture(scope="session", autouse=True)
def usual_signals():
    """Under nohup or in the background, every command would inherit some signals as ignored."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def open_folder():
    """An ordinary user may not be able to enter the build folder, or pytest's own."""
    with tempfile.TemporaryDirectory(prefix="test-run-", dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        shutil.copytree(PROGRAMS, folder / "bin")
        shutil.copy(WALLTALLY, folder / "bin")
        for path in [folder / "bin", *(folder / "bin").iterdir()]:
            path.chmod(0o755)
        yield folder


def refusal_of(live):
    if live.who == "root" and os.geteuid() != 0:
        return "needs root"
    message = live.start("true").wait(status=None).stderr.decode()
    live.runs[-1].report_path.unlink(missing_ok=True)
    return message.strip() if "is not available" in message else None


@pytest.fixture(params=USUAL_WAYS)
def live(request, open_folder):
    folder = Path(tempfile.mkdtemp(dir=open_folder))
    runner = Live(request.param, open_folder / "bin", folder)
    if request.param not in refusals:
        refusals[request.param] = refusal_of(runner)
    if refusals[request.param]:
        pytest.skip(refusals[request.param])
    yield runner
    runner.close()
