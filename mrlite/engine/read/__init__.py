"""Input: `sources` cuts it into splits, and `files` reads the lines of a split."""
