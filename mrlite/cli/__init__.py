"""The `mrlite` command.

`main` reads the `options`, and calls `lab`, or one of the `commands` on the `jobs` that were named.
"""
