"""LaTeX: the prose that it would print, without formulas, code, references or comments.

pylatexenc parses it. A command that is not listed here gives the words in its braces, so the
author's own commands lose nothing.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.flow import Flow, description
from wsdengine.records import Document

# The arguments of each command: * is a star, [ an optional argument, and { a required one.
_NOT_PROSE = {
    "*[[{": "label index includegraphics includepdf input include subfile bibliography "
    "bibliographystyle addbibresource usepackage documentclass vspace hspace pagestyle "
    "thispagestyle color todo lstinputlisting url cline cmidrule graphicspath hypersetup "
    "pagenumbering ensuremath email usetheme linespread rowcolor cellcolor phantom bibitem inst "
    "lstset captionsetup selectlanguage lstinline si unit ac acs acl acp",
    "{{": "setlength addtolength setcounter addtocounter fontsize",
    "[{{": "rule mintinline SI qty",
    "{[{": "newtheorem",
    "{[": "setbeamertemplate",
    "{{{": "addcontentsline definecolor",
    "*{[[{": "newcommand renewcommand providecommand DeclareMathOperator",
    "*{[[{{": "newenvironment renewenvironment",
    "[": "footnotemark printbibliography",
    "": "maketitle tableofcontents today hfill vfill quad qquad clearpage",
}
_LAST_ARGUMENT_IS_PROSE = {
    "[{{": "href textcolor colorbox foreignlanguage scalebox rotatebox raisebox parbox",
    "[{{{": "multicolumn multirow resizebox",
    "[{": "hyperref",
}
_HEADINGS = {
    "*[{": "part chapter section subsection subsubsection paragraph subparagraph caption title "
    "subtitle frametitle",
}
_NOTES = {"[{": "footnote footnotetext endnote thanks marginpar"}
_DESCRIPTIONS = {"[{": "author date"}
_NOT_PROSE_ENVIRONMENTS = (
    "tikzpicture algorithmic thebibliography filecontents "
    "math displaymath equation align alignat flalign gather multline eqnarray IEEEeqnarray"
)
_ENVIRONMENT_ARGUMENTS = {
    "[": "figure figure* table table* algorithm itemize enumerate description frame columns",
    "[{": "tabular longtable minipage multicols subfigure column spacing adjustbox otherlanguage",
    "{[{": "tabularx tabular*",
    "[{{": "wrapfigure wraptable",
}
_VERBATIM = re.compile(
    r"""
      (?P<escaped>\\[\\%])
    | %[^\n]*+(?:\n[ \t]*+(?!\n))?  # A comment takes its line's end, unless a blank line follows.
    | \\begin\{(?P<name>[Vv]erbatim\*?|lstlisting|minted|comment)\}.*?(?:\\end\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])[^\n]{0,500}?(?P=mark)
    | (?P<address>\\url|\\href)\{[^{}\n]*\}
    | (?P<reference>\\(?:[A-Za-z]{0,9}[Cc]ite[A-Za-z]{0,12}|[A-Za-z]{0,4}ref)\*?
        (?:\[[^][]{0,200}\]){0,2}\{[^{}]{0,2000}\})
    | (?P<command>\\[a-z]{1,20})<[\d,+.|-]{1,20}>  # Beamer says on which slides a thing shows.
    | \\(?:[vh]skip|kern)\ ?-?[\d.]{1,9}\ ?[a-z]{2}
    | ^\\iffalse\b.*?(?:\\fi\b|\Z)
    | \\def\\[A-Za-z]+[#\d]*\{(?:[^{}]|\{[^{}]*+\})*+\}
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
"""What is taken out first: a $ in code misleads the parser, and references have many names."""
_DECLARATION = re.compile(
    r"\\(?:title|author|date)(?:\[[^][]*\])?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
)
"""A title, author or date, with braces up to three deep."""
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def _names(table: dict[str, str]) -> frozenset[str]:
    return frozenset(name for names in table.values() for name in names.split())


_LEFT_OUT = _names(_NOT_PROSE) | _names(_DESCRIPTIONS)
_LEFT_OUT_ENVIRONMENTS = frozenset(_NOT_PROSE_ENVIRONMENTS.split())
_HEADING_NAMES, _NOTE_NAMES = _names(_HEADINGS), _names(_NOTES)
_WITH_SETTINGS = _names(_LAST_ARGUMENT_IS_PROSE)


def read(file: Input) -> Iterator[Document]:
    source = file.text().replace("\r\n", "\n").replace("\r", "\n")
    source = _VERBATIM.sub(_without_verbatim, source)
    preamble, _, body = source.rpartition("\\begin{document}")
    # The rest of the preamble is not parsed, as a definition may open what it never closes.
    declared = [_parsed(found[0])[0] for found in _DECLARATION.finditer(preamble)]
    nodes = _parsed(body.partition("\\end{document}")[0])
    fields = {
        node.macroname: _Prose().text(_arguments(node)[-1:], with_notes=False)
        for node in [*declared, *nodes]
        if getattr(node, "macroname", "") in ("title", "author", "date")
    }
    # Of the preamble, only the title is printed.
    titles = [node for node in declared if getattr(node, "macroname", "") == "title"]
    yield file.document(_Prose().text([*titles, *nodes]), description(**fields))


def _without_verbatim(match: re.Match[str]) -> str:
    if match["address"]:
        return match["address"] + "{}"
    if match["reference"]:
        return r"\label{}"
    return match["escaped"] or match["command"] or ""


def _parsed(source: str) -> list[Any]:
    walker = latexwalker.LatexWalker(source, latex_context=_context())
    return list(walker.get_latex_nodes()[0])


@cache
def _context() -> Any:
    """What the parser must know of each command: which arguments it takes."""
    tables = _NOT_PROSE, _LAST_ARGUMENT_IS_PROSE, _HEADINGS, _NOTES, _DESCRIPTIONS
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "wsdengine",
        macros=[
            macrospec.MacroSpec(name, arguments)
            for table in tables
            for arguments, names in table.items()
            for name in names.split()
        ],
        environments=[
            macrospec.EnvironmentSpec(name, arguments)
            for arguments, names in _ENVIRONMENT_ARGUMENTS.items()
            for name in names.split()
        ],
        prepend=True,
    )
    return context


def _arguments(node: Any) -> list[Any]:
    listed = node.nodeargd.argnlist if node.nodeargd else []
    return [argument for argument in listed if argument is not None]


class _Prose:
    def __init__(self) -> None:
        self._flow = Flow()
        self._notes: list[list[Any]] = []
        self._symbols = latex2text.LatexNodes2Text()

    def text(self, nodes: list[Any], with_notes: bool = True) -> str:
        self._read(nodes)
        for note in self._notes if with_notes else ():  # A note may add another.
            self._paragraph(note)
        return self._flow.text()

    def _paragraph(self, nodes: list[Any]) -> None:
        self._flow.end_paragraph()
        self._read(nodes)
        self._flow.end_paragraph()

    def _read(self, nodes: list[Any]) -> None:
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                self._read_characters(node.chars)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self._read(node.nodelist)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._read_command(node)
            elif isinstance(node, latexwalker.LatexSpecialsNode):
                self._read_special(node)
            elif not isinstance(node, latexwalker.LatexEnvironmentNode):
                self._flow.end_word()  # It is a formula.
            elif node.environmentname.rstrip("*") not in _LEFT_OUT_ENVIRONMENTS:
                self._paragraph(node.nodelist)

    def _read_characters(self, characters: str) -> None:
        for number, paragraph in enumerate(_BLANK_LINE.split(characters)):
            if number:
                self._flow.end_paragraph()
            self._flow.add(paragraph)

    def _read_special(self, node: Any) -> None:
        if node.specials_chars == "&":  # It parts the cells of a table.
            self._flow.end_paragraph()
        else:
            self._flow.add(self._symbols.node_to_text(node).replace("\xa0", " "))

    def _read_command(self, node: Any) -> None:
        name, arguments = node.macroname, _arguments(node)
        if name in _LEFT_OUT:
            self._flow.end_word()
        elif name in _NOTE_NAMES:
            self._notes.append(arguments[-1:])
            self._flow.end_word()
        elif name in _HEADING_NAMES or name in ("item", "par", "hline", "midrule", "newpage"):
            self._paragraph(arguments[-1:])
        elif name in ("\\", "newline"):
            self._flow.end_line()
        elif name == "and":
            self._flow.add("; ")
        elif name in _WITH_SETTINGS or (arguments and len(name) > 1):
            self._read(arguments[-1:])
        else:  # It is an accent or a symbol, or is unknown and prints nothing.
            self._flow.add(self._symbols.node_to_text(node))
