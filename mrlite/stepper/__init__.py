"""Ways to look at a trace.

`scene` has each job of a chain drawn: `fold` chooses what fits, `drawing` makes the steps and the
pieces, and `board` and `foot` lay them out. `stepper.js` moves through the scene, in a notebook
(`widget`, `controls`) or in a file (`page`). `frames`, `plots` and `comparison` are other views.
"""
