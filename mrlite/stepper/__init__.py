"""Ways to look at a trace.

`fold` chooses what fits, `scene` draws it with the pieces in `markup` and the words in
`sentences`, and `stepper.js` moves through it: in a notebook (`widget`) or in a file (`page`).
"""
