"""Tasks: `workers` runs them, and shows their `progress`.

`tasks` takes one of them through the stages, as the `plan` says. A map task fills a `buffer`.
"""
