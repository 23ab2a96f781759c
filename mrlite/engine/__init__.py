"""The engine. Start with `stages`; the data flows through the folders in this order:

    read/     cut the input into splits, and read their records
    run/      take each split, and then each partition, through the stages
    write/    put the pairs in part files

The modules beside `stages` serve all three:

    pairs, keys                 what the user's functions may yield
    log                         how far one of those functions has got
    blocks, copies              pairs and functions as bytes, on their way between tasks
    errors, arguments, words    what to tell the user when something is wrong
"""
