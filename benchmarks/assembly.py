"""The inner loops of the vector kernels as compiled for a CPU that need not be this one.

It needs llvm-mca, which predicts their cycles: python benchmarks/assembly.py znver4
"""

import argparse
import os
import re
import subprocess
from itertools import pairwise

AVX2 = "+avx2,+bmi,+bmi2,+lzcnt,+popcnt"
AVX512 = f"{AVX2},+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl,+avx512vbmi2,+avx512vpopcntdq"
CPUS = {"znver3": AVX2, "znver4": AVX512, "icelake-server": AVX512, "sapphirerapids": AVX512}


def inner_loop(assembly):
    """The instructions of the longest block that jumps back to its own start."""
    parts = re.split(r"^(\.LBB\w+):$", assembly, flags=re.MULTILINE)
    loops = (
        re.match(rf"(.*)\tj\w+\t{label}\n", code, re.DOTALL)
        for label, code in pairwise(parts)
        if label.startswith(".LBB")
    )
    return max((re.findall(r"^\t\w.*", loop[1], re.MULTILINE) for loop in loops if loop), key=len)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cpu", choices=CPUS)
    parser.add_argument("--mca", default="llvm-mca", help="version 17 or later")
    given = parser.parse_args()
    os.environ.update(NUMBA_CPU_NAME=given.cpu, NUMBA_CPU_FEATURES=CPUS[given.cpu])

    import numba

    from beggar.game.rules import STANDARD
    from beggar.kernels.rules import kernel_rules
    from beggar.kernels.sieve import cpu as sieve
    from beggar.kernels.sieve import layout
    from beggar.kernels.vector import any_players, cpu, emitted, two_players

    array = "uint32[:, ::1]"
    kernels = {
        f"{kind.__name__}, {kind.registers * emitted.REGISTER} games": (
            cpu.player(kind(kernel_rules(STANDARD))),
            f"void({array}, {array})",
        )
        for kind in (two_players.TwoPlayers, any_players.AnyPlayers)
    }
    kernels[f"The sieve, {32 * emitted.REGISTER} games"] = (
        sieve.player(layout.Layout.of(STANDARD), emitted.REGISTER),
        f"void({array}, {array}, {array}, int64, int64, {array})",
    )
    for name, (kernel, signature) in kernels.items():
        compiled = numba.njit(signature, error_model="numpy")(kernel.py_func)
        loop = inner_loop(*compiled.inspect_asm().values())
        line = [given.mca, f"-mcpu={given.cpu}", "-iterations=100"]
        report = subprocess.check_output(line, input="\n".join(loop), text=True)
        cycles = int(re.search(r"Total Cycles: +(\d+)", report)[1]) / 100
        print(
            f"{name}: {len(loop)} "
            f"instructions, {sum('%rsp' in one for one in loop)} on the stack, {cycles:.0f} cycles"
        )


if __name__ == "__main__":
    main()
