"""Find the bug in a job.

`layouts` lists the ways that a cluster might run it, and `trials` runs it in each, on an imitation
`cluster`. `check` looks for two runs that disagree, `shrink`s the input, and makes a `report` with
one of the `hints`. `exercises` checks predictions, and lets blank answers pass in a notebook.
"""
