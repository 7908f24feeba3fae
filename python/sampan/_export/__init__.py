"""Writes a layer or a function as ONNX, by having the core trace it."""
