"""Ways to look at a trace.

`scene` has each job of a chain drawn: `fold` chooses what fits, `drawing` and `calls` put steps and
nodes on a `canvas`, and `board` and `foot` lay them out. `stepper.js` moves through the scene, in a
notebook (`widget`, `controls`) or a file (`page`). `frames`, `plots` and `comparison` are
other views.
"""
