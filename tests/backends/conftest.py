import pytest

from beggar import BeggarError
from beggar.backends.webgpu import WebGpu


@pytest.fixture
def adapter():
    """This process's WebGPU driver. Only a missing extra or adapter skips the test."""
    pytest.importorskip("wgpu")
    try:
        return WebGpu().device()
    except BeggarError as error:
        if "found no WebGPU adapter" in str(error):
            pytest.skip(str(error))
        raise
