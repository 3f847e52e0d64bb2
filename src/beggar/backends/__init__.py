"""Where tasks run and what plays their games: threads, Dask and CUDA, behind `base.Backend`."""
