"""The sieve's machine code for an H100 (sm_90), which needs no GPU: its instructions and spills.

It needs the cuda extra and nvdisasm, from the CUDA toolkit: python -m benchmarks.gpu_code
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from beggar.game.rules import PRESETS
from beggar.kernels.sieve import cpu, hands
from beggar.kernels.sieve.burst import STEPS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.words import ROOM, Sifting
from tests.support import linking

GAMES, PATIENCE = 2**22, 40


def loops_of(listing):
    """Give the instructions, and the first and last of each loop, the shortest loop first."""
    instructions, labels, loops = [], {}, []
    for line in listing.splitlines():
        if label := re.match(r"(\.L_x_\d+):", line):
            labels[label[1]] = len(instructions)
        elif instruction := re.match(r"\s+/\*\w+\*/\s+(.*);", line):
            instructions.append(instruction[1])
            if (jump := re.search(r"BRA.*(\.L_x_\d+)", line)) and jump[1] in labels:
                loops.append(range(labels[jump[1]], len(instructions)))
    return instructions, sorted(loops, key=len)


def bursts_a_game(rules):
    """Count them by the last survivor of a task, so idle bits and early words count too."""
    notes = cpu.sift(Layout.of(rules), Sifting(hands.pools_of(rules, 1, 0), GAMES, PATIENCE))
    last = notes[1:][np.arange(ROOM)[:, None] < notes[0]].max() // 32 + PATIENCE
    return last * hands.POOL / GAMES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nvdisasm", default="nvdisasm")
    nvdisasm, linked = parser.parse_args().nvdisasm, []
    linking.GPU.compute_capability = 9, 0
    gpu = linking.stand_in_for_gpu(
        lambda kernel: linked.append(kernel._codelibrary.get_cubin((9, 0)))
    )
    print(f"{'':12}{'a step':>8}{'dealing':>9}{'a game':>8}{'spills':>8}")
    for name, rules in PRESETS.items():
        gpu.sift(Layout.of(rules), [Sifting(hands.pools_of(rules, 1, 0), 1, 1)])
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "sieve.cubin")).write_bytes(linked[-1].code)
            code, loops = loops_of(subprocess.check_output([nvdisasm, "-c", file], text=True))
        step, burst, *_ = (len(loop) for loop in loops if len(loop) > 100)
        game = (burst + (STEPS - 1) * step) * bursts_a_game(rules) / 32
        spills = sum(bool(re.search(r"\b(LDL|STL)", line)) for line in code)
        print(f"{name:12}{step:8}{burst - step:9}{game:8.0f}{spills:8}")


if __name__ == "__main__":
    main()
