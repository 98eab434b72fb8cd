"""The parts of mutants.py that look at more than one instruction."""
