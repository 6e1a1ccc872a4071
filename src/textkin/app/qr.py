"""An invitation's QR code, as the outline of an SVG path."""

import segno

_QUIET_ZONE = 4


def qr_outline(link: str) -> tuple[int, str]:
    """Return the code's width in modules, margin included, and a path around its dark ones."""
    rows = [*segno.make_qr(link, error="M").matrix_iter(border=_QUIET_ZONE)]
    dark = ((x, y) for y, row in enumerate(rows) for x, module in enumerate(row) if module)
    return len(rows), "".join(f"M{x} {y}h1v1h-1z" for x, y in dark)
