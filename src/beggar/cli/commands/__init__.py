"""One file for each command. Each must be quick to import, since `--help` loads them all."""
