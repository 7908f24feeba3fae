"""The high-level API."""

from sampan.hapi import callbacks
from sampan.hapi.dynamic_flops import flops
from sampan.hapi.model import Model
from sampan.hapi.model_summary import summary

__all__ = ["Model", "callbacks", "flops", "summary"]
