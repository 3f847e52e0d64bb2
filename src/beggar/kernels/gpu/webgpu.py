"""A WebGPU device, as a program of its own that `backends/webgpu.py` calls through pipes.

When a device is lost, wgpu aborts the whole process, which must not be the one with the store.
This imports nothing of beggar's, so that it starts quickly.
"""

import os
import pickle
import signal
import time
from array import array
from typing import Any

import wgpu

_FASTEST_FIRST = ["DiscreteGPU", "IntegratedGPU", "other", "CPU"]
_BEST_FIRST = ["Vulkan", "Metal", "D3D12", "other"]
"""One GPU may be listed once for each of these ways to reach it."""


def _rank(adapter: Any) -> list[int]:
    orders = {"adapter_type": _FASTEST_FIRST, "backend_type": _BEST_FIRST}
    return [
        order.index(adapter.info[key] if adapter.info[key] in order else "other")
        for key, order in orders.items()
    ]


class Device:
    """This runs the shader of `kernels/sieve/shader.py`, which says what the buffers hold."""

    def __init__(self) -> None:
        self._buffers: list[Any] = []

    def adapters(self) -> list[tuple[str, str]]:
        """Give the name and the kind of each adapter, the fastest kind first."""
        self._adapters: list[Any] = sorted(wgpu.gpu.enumerate_adapters_sync(), key=_rank)
        infos = (adapter.info for adapter in self._adapters)
        return [(f"{it['device']} on {it['backend_type']}", it["adapter_type"]) for it in infos]

    def open(self, nth: int) -> None:
        self._device = self._adapters[nth].request_device_sync()

    def compile(self, code: str) -> None:
        stage = {"module": self._device.create_shader_module(code=code), "entry_point": "main"}
        self._pipeline = self._device.create_compute_pipeline(layout="auto", compute=stage)

    def load(self, inputs: list[Any], sizes: list[int], workgroups: int) -> None:
        """Bind buffers with these contents, and then buffers of so many zero bytes."""
        for buffer in self._buffers:
            buffer.destroy()
        device, usage = self._device, "STORAGE|COPY_SRC|COPY_DST"
        self._buffers = [device.create_buffer_with_data(data=data, usage=usage) for data in inputs]
        self._buffers += [device.create_buffer(size=size, usage=usage) for size in sizes]
        entries = [{"binding": n, "resource": {"buffer": b}} for n, b in enumerate(self._buffers)]
        layout = self._pipeline.get_bind_group_layout(0)
        self._bindings = device.create_bind_group(layout=layout, entries=entries)
        self._workgroups = workgroups

    def advance(self, start: int, until: int) -> tuple[set[int], float]:
        """Do as `backends.gpu.Sifter` says. Timed here, it includes no wait for a busy caller."""
        began = time.perf_counter()
        queue, (*_, span, _, progress, _) = self._device.queue, self._buffers
        queue.write_buffer(span, 0, array("I", (start, until)))
        encoder = self._device.create_command_encoder()
        dispatch = encoder.begin_compute_pass()
        dispatch.set_pipeline(self._pipeline)
        dispatch.set_bind_group(0, self._bindings)
        dispatch.dispatch_workgroups(self._workgroups)
        dispatch.end()
        queue.submit([encoder.finish()])
        return set(queue.read_buffer(progress).cast("I")), time.perf_counter() - began

    def notes(self, size: int) -> bytes:
        return bytes(self._device.queue.read_buffer(self._buffers[-1], 0, size))


def serve(device: Device) -> None:
    """Answer each call of a method with an error's text or a result, until the caller has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    with open(0, "rb") as calls, open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # or what a driver prints would mix with the answers
        while calls.peek(1):
            (method, arguments), failure, result = pickle.load(calls), "", None
            try:
                result = getattr(device, method)(*arguments)
            except Exception as error:
                failure = " ".join(f"{type(error).__name__}: {error}".split())
            pickle.dump((failure, result), answers)
            answers.flush()


if __name__ == "__main__":
    serve(Device())
