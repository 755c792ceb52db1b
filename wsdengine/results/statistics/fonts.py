"""Find installed fonts for the letters of a plot that matplotlib's own font lacks."""

from collections.abc import Sequence

from matplotlib import font_manager
from matplotlib.text import Text

from wsdengine.errors import InputError

_DEFAULT = "DejaVu Sans"


def fit(texts: Sequence[Text], is_svg: bool) -> None:
    """Give the texts fonts that have all their letters. An SVG's viewer can find its own."""
    letters = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    missing = _lacking(font_manager.findfont(_DEFAULT), letters)
    families = [_DEFAULT]
    # The folders are searched anew, since matplotlib's list misses fonts installed after it.
    for path in sorted(font_manager.findSystemFonts()) if missing else ():
        still_missing = _lacking(path, missing)
        if still_missing != missing:
            font_manager.fontManager.addfont(path)
            families.append(font_manager.get_font(path).family_name)
            missing = still_missing
    if missing and not is_svg:
        raise InputError(
            f"No installed font has the plot's letters {''.join(sorted(missing))[:12]}. Install "
            "one, such as Noto Sans for their script, or plot to an .svg file."
        )
    for text in texts:
        text.set_fontfamily(families)


def _lacking(path: str, letters: set[str]) -> set[str]:
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):
        return letters
    if not font.scalable:
        return letters  # Colour emoji come as bitmaps, which matplotlib cannot draw.
    return {letter for letter in letters if not font.get_char_index(ord(letter))}
