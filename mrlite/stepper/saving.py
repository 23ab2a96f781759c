"""Save each of mrlite's widgets as its still picture.

A widget lives in the kernel, so a saved one would reopen as "model not found". Jupyter's server
loads this module because installing mrlite puts `saving.json` among its settings.
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
HAS_PICTURE = {"mrlite": {"picture": True}}  # the metadata of our outputs; no other is touched


def keep_pictures(notebook: Any) -> None:
    """Remove mrlite's widgets from the outputs of `notebook`, which leaves their pictures."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "mrlite" in output.get("metadata", {}):
                output.get("data", {}).pop(WIDGET, None)


def _load_jupyter_server_extension(server: Any) -> None:
    def before_saving(model: dict[str, Any], **_: Any) -> None:
        if model.get("type") == "notebook":
            keep_pictures(model.get("content") or {})

    server.contents_manager.register_pre_save_hook(before_saving)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
