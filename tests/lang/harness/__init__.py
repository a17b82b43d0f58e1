"""Runs kernel files through streamcc, the C compiler and the runtime. See ../README.md."""
