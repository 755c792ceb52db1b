"""Work out a Word run's formatting from its own properties and the styles that it inherits."""

from wsdengine.corpus.readers.documents.xml_flow import Element, attribute, local_name

Formatting = dict[str, str]
"""The properties that change what is read, by their names in the file."""

_RUN_PROPERTIES = ("vanish", "vertAlign")
_OFF = ("0", "false", "off")


class Styles:
    def __init__(self, styles: Element) -> None:
        """`styles` is the root of styles.xml, or None if the file has none."""
        listed = [] if styles is None else styles.findall("{*}style")
        self._elements = {attribute(style, "styleId"): style for style in listed}
        self._resolved: dict[str | None, Formatting] = {None: {}}

    def of_paragraph(self, paragraph: Element) -> Formatting:
        """What a paragraph's runs inherit, and `dropCap` if it is a large initial letter."""
        properties = paragraph.find("{*}pPr")
        if properties is None:
            return {}
        style = self._style(attribute(properties.find("{*}pStyle"), "val"))
        return style | _drop_cap(properties)

    def of_run(self, run: Element, inherited: Formatting) -> Formatting:
        properties = run.find("{*}rPr")
        if properties is None:
            return inherited
        style = self._style(attribute(properties.find("{*}rStyle"), "val"))
        formatting = inherited | style
        if is_hidden(inherited) and is_hidden(style):  # In Word, the two cancel each other.
            del formatting["vanish"]
        return formatting | _own_formatting(properties)

    def _style(self, name: str | None) -> Formatting:
        if name not in self._resolved:
            self._resolved[name] = {}  # This ends a loop of styles that are based on each other.
            style = self._elements.get(name)
            if style is not None:
                base = self._style(attribute(style.find("{*}basedOn"), "val"))
                own = _own_formatting(style.find("{*}rPr")) | _drop_cap(style.find("{*}pPr"))
                self._resolved[name] = base | own
        return self._resolved[name]


def is_hidden(formatting: Formatting) -> bool:
    return formatting.get("vanish", "off") not in _OFF


def is_on(switch: Element) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _own_formatting(properties: Element) -> Formatting:
    return {
        name: attribute(child, "val") or "on"
        for child in (() if properties is None else properties)
        if (name := local_name(child)) in _RUN_PROPERTIES
    }


def _drop_cap(properties: Element) -> Formatting:
    kind = None if properties is None else attribute(properties.find("{*}framePr"), "dropCap")
    return {"dropCap": kind} if kind else {}
