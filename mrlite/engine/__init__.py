"""The engine. Start with `stages`; the data flows through the other modules in this order:

    sources, files    cut the input into splits, and read their records
    workers           run the tasks, here or in other processes
    tasks             take one split, or one partition, through the stages
    blocks            hold the pairs between tasks
    output            write the part files

`keys`, `pairs`, `copies`, `log` and `errors` serve them all.
"""
