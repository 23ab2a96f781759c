"""The ready jobs of `mrlite run`: `friends`, and the text jobs `index`, `dedup` and `wordcount`."""
