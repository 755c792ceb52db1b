"""A plot's labels are drawn in a font that has their letters."""

import warnings
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

import wsdengine


def test_a_plot_finds_a_font_for_its_labels_or_says_that_there_is_none(sqlite, monkeypatch):
    records = [{"id": city, "city": city, "text": "The dog."} for city in ("北京", "_x")]
    wsdengine.annotate(records, method="first-sense")
    installed = []
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: installed)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        wsdengine.trend("dog", by="city", plot="cities.svg")
        assert "北京" in Path("cities.svg").read_text(encoding="utf-8")
        with pytest.raises(wsdengine.InputError, match="No installed font has"):
            wsdengine.trend("dog", by="city", plot="cities.png")
        installed.append(font_with("北京"))
        wsdengine.trend("dog", by="city", plot="cities.pdf")
    assert b"MadeUp" in Path("cities.pdf").read_bytes()


def font_with(letters):
    names = [".notdef", *(f"uni{ord(letter):X}" for letter in letters)]
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "MadeUp", "styleName": "Regular", "psName": "MadeUp"})
    builder.setupOS2()
    builder.setupPost()
    builder.save("made-up.ttf")
    return str(Path("made-up.ttf").resolve())
