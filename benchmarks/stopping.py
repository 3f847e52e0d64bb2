"""How long a command takes to end after Ctrl-C, with its result printed and its store saved."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec

LARGE_DECK = "--deck J=40,Q=40,K=40,A=40,-=360"
LONG_CYCLE = "--deck J=4,Q=4,K=4,A=4,-=20 --from Q-J--A-A-J--K-A-J-/-A-Q-Q-K-K-Q-K---J"
COMMANDS = [
    "search longest --store hunt.db",
    "search longest --workers 48",
    "search longest --keep 2000 --store many.db",
    f"search longest {LARGE_DECK}",
    f"search shortest --players 5 --rules standard,lead=payer {LARGE_DECK}",
    f"search infinite {LONG_CYCLE}",
    f"simulate --time 1d {LARGE_DECK}",
    "enumerate --deck J=3,Q=3,K=2,-=20 --store all.db",
    "ancestors --J--Q---K---A--/-K-J-Q---A-- --players 6 --limit 1e9",
]
RUNS_FOR = 6
ON_WEBGPU = "search longest --backend webgpu --store gpu.db"
MOMENTS = 0.5, 1, 1.5, 2, 3, 4, RUNS_FOR
"""At these seconds after launch, it is importing, starting the driver, compiling or playing."""


def delay(command: str, folder: str, after: float = RUNS_FOR, **environment: str) -> float:
    line = [sys.executable, "-m", "beggar", *shlex.split(command)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(line, cwd=folder, env=os.environ | environment, **quiet) as process:
        time.sleep(after)
        if process.poll() is not None:
            sys.exit(f"{command} ended before Ctrl-C")
        process.send_signal(signal.SIGINT)
        sent = time.monotonic()
        if process.wait() not in (0, 130):
            sys.exit(f"{command} failed")
        return time.monotonic() - sent


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            print(f"{delay(command, folder):5.2f} s  {command}", flush=True)
        compiling = delay("search infinite", folder, NUMBA_CACHE_DIR=folder)
        print(f"{compiling:5.2f} s  search infinite, while its kernels compile")
        if find_spec("wgpu"):
            for after in reversed(MOMENTS):
                print(f"{delay(ON_WEBGPU, folder, after):5.2f} s  {ON_WEBGPU}, after {after} s")


if __name__ == "__main__":
    main()
