"""Runs AMD GPU code without a GPU, and checks a compiler's output by running it.

    device = gcnsim.Device("gfx900")
    run = device.load("saxpy.ll")["saxpy"](y, x, 2.0, 100, grid=128, group=64, check=True)
    rows = gcnsim.diff("test.ll", against="llc")
"""

from ._library import library, text
from .arguments import Local, Parameter
from .device import Device, Kernel, Module
from .judging import Verdict, diff, fuzz
from .results import Error, Fault, Finding, Profile, Record, Run

__all__ = ["Device", "Error", "Fault", "Finding", "Kernel", "Local", "Module", "Parameter",
           "Profile", "Record", "Run", "Verdict", "diff", "fuzz"]
__version__ = text(library.gcnsim_version())
