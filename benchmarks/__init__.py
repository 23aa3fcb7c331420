"""Speed and memory, measured on generated records: `python -m benchmarks [NAME]`.

A benchmark is a module of this package with a function `measure` that yields `Figure`s.
"""
