"""Helpers for hot loops, where passing their arrays would cost more than their work."""

from beggar.kernels.jit import Function, helper


def inlined(function: Function) -> Function:
    compiled = helper(function)
    getattr(compiled, "targetoptions", {})["forceinline"] = True  # absent with the JIT off
    return compiled
