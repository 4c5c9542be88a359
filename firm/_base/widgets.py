"""Show a widget so that its notebook still reads when it is reopened.

No widget outlives its kernel, and JupyterLab puts an error in its place. A second, hidden output
holds what to show instead, and a style that swaps the two when the widget is gone.
"""

from typing import Any

LIVE, STILL = "firm-live", "firm-still"  # classes of the widget, and of what stands in for it
GONE = f".jp-OutputArea-child:not(:has(.{LIVE}))"
SWAP = (
    f"{GONE}:has(+ * .{STILL}) {{ display: none }} "
    f"{GONE} + * .{STILL} {{ display: block !important }}"
)


def show(bundle: dict[str, Any], still: str) -> None:
    """Display a widget's bundle, with the HTML that stands in for it."""
    from IPython.display import publish_display_data

    publish_display_data(bundle)
    hidden = f'<div class="{STILL}" style="display: none">{still}</div>'
    publish_display_data({"text/html": f"<style>{SWAP}</style>{hidden}"})
