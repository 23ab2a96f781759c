"""Output: each task writes one of the `parts`, and they appear together in a `folder`."""
