"""Settings for nbgrader. Copy this file into your class folder; teaching.md has the commands."""

from nbgrader import preprocessors as steps

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "mapreduce"

# Feedback shows each stepper as its still picture, which needs no network.
c.Execute.store_widget_state = False

# A test cell that a student has deleted is put back, and graded.
c.OverwriteCells.add_missing_cells = True

# Seconds before a cell is interrupted. `check` stops an endless job sooner, with a message.
c.Execute.timeout = 30


class ForgiveCopies(steps.DeduplicateIds):
    """nbgrader leaves empty metadata on a pasted cell, and then rejects the notebook for it."""

    def preprocess_cell(self, cell, resources, index):
        cell, resources = super().preprocess_cell(cell, resources, index)
        if cell.metadata.get("nbgrader") == {}:
            del cell.metadata["nbgrader"]
        return cell, resources


c.Autograde.sanitize_preprocessors = [
    steps.ClearOutput,
    ForgiveCopies,
    steps.OverwriteKernelspec,
    steps.OverwriteCells,
    steps.CheckCellMetadata,
]
