"""A virtual machine with our build in it, which tests may pause and whose CPUs they may unplug."""
import contextlib
import re
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import BUILD, PROGRAMS, ROOT, WALLTALLY, tool
from interference import stolen_ns
from live import PATIENCE_SECONDS, threads_of, wait_until_stopped

FETCHED = ROOT / "build" / "guest"
END_OF_COMMAND = "=== "
# With a thread for each CPU, QEMU 7.2 now and then hangs a kernel that is patching its own code.
ACCELERATOR = "tcg,thread=single"
# The kernel's checks of its timer and of the TSC would fail whenever the host held the guest up.
KERNEL_OPTIONS = "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests " \
    "no_timer_check tsc=reliable"


def copy_with_libraries(program, root):
    shutil.copy(program, root / "opt")
    listing = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    for library in map(Path, re.findall(r"(/\S+) \(0x", listing)):
        copy = root / library.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, copy)


def make_initramfs(folder):
    root = folder / "root"
    for name in ["bin", "dev", "opt", "proc", "sys", "tmp"]:
        (root / name).mkdir(parents=True)
    shutil.copy(FETCHED / "busybox", root / "bin")
    (root / "bin" / "sh").symlink_to("busybox")
    shutil.copy(Path(__file__).with_name("guest_init.sh"), root / "init")
    for program in [WALLTALLY, *PROGRAMS.iterdir(), BUILD / "tests" / "library" / "scenarios",
                    tool("setpriv"), tool("unshare")]:
        copy_with_libraries(program, root)
    paths = [root, *sorted(root.rglob("*"))]
    for path in paths:
        path.chmod(0o755)
    with open(folder / "initramfs", "wb") as archive:
        subprocess.run([FETCHED / "busybox", "cpio", "-o", "-H", "newc", "-R", "0:0"], cwd=root,
                       input="".join(f"{path.relative_to(root)}\n" for path in paths).encode(),
                       stdout=archive, stderr=subprocess.DEVNULL, check=True)
    return folder / "initramfs"


class Guest:
    """Runs one shell command at a time, as root. Its input and output are a serial port."""

    def __init__(self, folder, cpus, kernel_options, machine=("-m", "256")):
        if not FETCHED.is_dir():
            pytest.skip("scripts/fetch-guest has not fetched a kernel")
        self.console = folder / "console"
        self.unread = b""
        self.qemu = subprocess.Popen(
            [tool("qemu-system-x86_64"), "-accel", ACCELERATOR, "-nic", "none", "-nodefaults",
             "-display", "none", "-no-reboot", "-smp", str(cpus), *machine,
             "-kernel", FETCHED / "vmlinuz", "-initrd", make_initramfs(folder),
             "-append", f"{KERNEL_OPTIONS} {kernel_options}",
             "-serial", f"file:{self.console}", "-serial", "stdio"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def close(self):
        with self.qemu:
            self.qemu.kill()

    def read_line(self):
        while b"\n" not in self.unread:
            ready = select.select([self.qemu.stdout], [], [], PATIENCE_SECONDS)[0]
            more = self.qemu.stdout.read(65536) if ready else b""
            assert more, f"the guest has gone silent:\n{self.console.read_text(errors='replace')}"
            self.unread += more
        line, _, self.unread = self.unread.partition(b"\n")
        return line.decode()

    def send(self, line):
        """A command; or an empty line, which is input for the command that is running."""
        self.qemu.stdin.write(f"{line}\n".encode())

    def finish(self):
        """The rest of what the command prints. It must succeed."""
        lines = []
        while not (line := self.read_line()).startswith(END_OF_COMMAND):
            lines.append(line)
        output = "\n".join(lines)
        assert line == f"{END_OF_COMMAND}0", output
        return output

    def run(self, command):
        self.send(command)
        return self.finish()

    def pause(self, seconds):
        """Returns the least and the most that the pause can have lasted, in nanoseconds."""
        asked = time.monotonic_ns()
        self.qemu.send_signal(signal.SIGSTOP)
        wait_until_stopped(self.qemu.pid)
        stopped = time.monotonic_ns()
        time.sleep(seconds)
        least_ns = time.monotonic_ns() - stopped
        self.qemu.send_signal(signal.SIGCONT)
        return least_ns, time.monotonic_ns() - asked

    def held_up_ns(self):
        """How long this machine has kept QEMU from running. To the guest that is a pause too."""
        total = stolen_ns()
        for thread in threads_of(self.qemu.pid):
            with contextlib.suppress(OSError):
                counters = Path(f"/proc/{self.qemu.pid}/task/{thread}/schedstat").read_text()
                total += int(counters.split()[1])
        return total


@contextlib.contextmanager
def booted(*arguments, **options):
    with contextlib.closing(Guest(*arguments, **options)) as guest:
        guest.finish()
        yield guest
