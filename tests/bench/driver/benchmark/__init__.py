"""The driver of the benchmark. It needs only the standard library; the peers need more."""
