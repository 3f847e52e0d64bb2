"""Importing Matplotlib, which fails if MPLBACKEND names a back end that it does not know.

Our graphs use none, so the setting is hidden during the import, and then applied if it can be.
"""

import os
import sys
from contextlib import suppress

if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
