"""Play, measure and search the card game Beggar-My-Neighbour.

`__init__.pyi` lists the public interface. Each name loads on first use, so that importing `beggar`
never loads Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("plot")  # or `from beggar import *` would load Matplotlib
