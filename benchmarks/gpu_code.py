"""The sieve's machine code for an H100 (sm_90), which needs no GPU: its instructions and spills.

Beside them stand the operations of a step in the WebGPU shader, which have two inputs each, and
the instructions that NVIDIA's assembler fuses those same operations into.

It needs the cuda extra and nvdisasm, from the CUDA toolkit: python -m benchmarks.gpu_code
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from beggar.game.rules import PRESETS
from beggar.kernels.gpu import playing
from beggar.kernels.sieve import cpu, hands
from beggar.kernels.sieve.burst import STEPS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.shader import _Written, shader
from beggar.kernels.sieve.words import ROOM, Sifting
from beggar.kernels.vector.emitted import Emitted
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


def shader_operations(rules):
    step = re.search(r"for \(var turn.*?\n}", shader(Layout.of(rules)), re.S)[0]
    return len(re.findall(r"= v\d+ [&|^]", step))


def as_in_shader():
    """Have the CUDA kernel written with the shader's operations."""
    two_inputs = property(lambda _: False, lambda *_: None)
    return patch.multiple(Emitted, pick=_Written.pick, picks_at_once=two_inputs, create=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nvdisasm", default="nvdisasm")
    nvdisasm, linked = parser.parse_args().nvdisasm, []
    linking.GPU.compute_capability = 9, 0
    gpu = linking.stand_in_for_gpu(
        lambda kernel: linked.append(kernel._codelibrary.get_cubin((9, 0)))
    )

    def assembled(rules):
        """Give the number of instructions in a step, and those of a burst."""
        playing.sifter.cache_clear()
        linking.launch_sieve(gpu, rules)
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "sieve.cubin")).write_bytes(linked[-1].code)
            code, loops = loops_of(subprocess.check_output([nvdisasm, "-c", file], text=True))
        step, burst, *_ = (loop for loop in loops if sum("LOP3" in code[n] for n in loop) > 100)
        return len(step), [code[n] for n in burst]

    print(f"{'':12}{'a step':>8}{'dealing':>9}{'a game':>8}{'spills':>8}{'shader':>8}{'fused':>7}")
    for name, rules in PRESETS.items():
        with as_in_shader():
            fused, _ = assembled(rules)
        step, code = assembled(rules)
        game = (len(code) + (STEPS - 1) * step) * bursts_a_game(rules) / 32
        spills = sum(bool(re.search(r"\b(LDL|STL)", line)) for line in code)
        on_cuda = f"{step:8}{len(code) - step:9}{game:8.0f}{spills:8}"
        print(f"{name:12}{on_cuda}{shader_operations(rules):8}{fused:7}")


if __name__ == "__main__":
    main()
