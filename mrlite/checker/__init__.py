"""Find the bug in a job.

`layouts` lists the ways that a cluster might run it, and `trials` runs it in each, on an imitation
`cluster`. `check` starts a `search` for two runs that disagree, which `shrink`s the input and makes
a `report` with one of the `hints`; a job that passes is told its `cost`. `exercises` checks
predictions, and lets blank answers pass in a notebook.
"""
