"""The shell commands that tutorials start with, for WebAssembly, which has no shell."""
