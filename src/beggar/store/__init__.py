"""The file that keeps long runs, so that they resume, list and merge."""
