"""An SVG file cut down to the shapes that it draws, with every `use` spelled out.

Nothing outside the file is ever opened, and entities, nesting and copies all have a bound.
"""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from antinode.models.shapes.polygons import MOST_VERTICES
from antinode.physics.errors import InputError

DEEPEST = 100  # groups and uses within each other
MOST_ELEMENTS = 20_000  # with every use spelled out
_MOST_TEXT = 10_000_000  # characters, once entities or uses are spelled out
_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_GROUPS = ("g", "a", "switch")
_PLACING = ("x", "y", "width", "height", "viewBox", "preserveAspectRatio")
_LINKS = ("href", "{http://www.w3.org/1999/xlink}href")
_NUMBER = re.compile(r"\d*\.\d+(?:[eE][-+]?\d+)?|\d+(?:[eE][-+]?\d+)?")
_CLIPPED = re.compile(r"(clip-path|mask)\W+url\(")


def _name(element: Element) -> str:
    return element.tag.removeprefix("{http://www.w3.org/2000/svg}")


def parse(data: bytes) -> Element:
    """Illustrator names its namespaces by entities, so short and plain ones are let through."""
    uses = data.count(b"&")

    def declared(name: str, _parameter: bool, text: str | None, *_: object) -> None:
        if text is None or "&" in text or "%" in text or len(text) * uses > _MOST_TEXT:
            raise InputError(f"Its entity {name[:40]} is not plain text: save it as plain SVG.")

    scout = expat.ParserCreate()
    scout.EntityDeclHandler = declared
    try:
        scout.Parse(data, True)
        root = ElementTree.fromstring(data)
    except InputError:
        raise
    except (expat.ExpatError, ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"It is not SVG ({error}): export it again.") from None
    if _name(root) != "svg":
        raise InputError("It is XML, but not SVG: export it again.")
    return root


class Tree:
    """`root` has the file's user units, and `notes` say what was left out."""

    def __init__(self, source: Element) -> None:
        self.notes: dict[str, None] = {}
        self._named = {each.get("id"): each for each in reversed(list(source.iter()))}
        self._elements = self._numbers = self._characters = 0
        self.root = Element("svg")
        sheets = (each.text or "" for each in source.iter() if _name(each) == "style")
        ElementTree.SubElement(self.root, "style").text = sheet = "\n".join(sheets)
        self._note_clipping(sheet)
        self.root.append(self._group("g", source, list(source), 0))

    def _note_clipping(self, text: str) -> None:
        if _CLIPPED.search(text):
            self.notes["Clipping paths and masks were not applied."] = None

    def _group(self, tag: str, source: Element, children: list[Element], depth: int) -> Element:
        if depth > DEEPEST:
            raise InputError(
                f"Its groups and uses nest more than {DEEPEST} deep, or use themselves: "
                "ungroup them and unlink the clones."
            )
        own = {
            k: v for k, v in source.items() if "{" not in k and (tag != "g" or k not in _PLACING)
        }
        text = " ".join(f"{name}={value}" for name, value in own.items())
        self._note_clipping(text)
        self._count(0, len(_NUMBER.findall(own.get("d") or own.get("points") or "")), len(text))
        # svgelements hands every attribute down, so a place has to be spelled out.
        copy = Element(tag, ({} if tag == "g" else {"x": "0", "y": "0"}) | own)
        for child in children:
            self._count(1, 0, 0)
            if (drawn := self._drawn(child, depth + 1)) is not None:
                copy.append(drawn)
                if _name(source) == "switch":
                    break
        return copy

    def _count(self, elements: int, numbers: int, characters: int) -> None:
        self._elements += elements
        self._numbers += numbers
        self._characters += characters
        if self._elements > MOST_ELEMENTS or self._characters > _MOST_TEXT:
            raise InputError(
                f"It draws more than {MOST_ELEMENTS} elements or {_MOST_TEXT // 10**6} MB, "
                "copies included: delete all but the outline."
            )
        if self._numbers > 2 * MOST_VERTICES:
            raise InputError(f"It has more than {MOST_VERTICES} vertices and handles: simplify it.")

    def _drawn(self, source: Element, depth: int) -> Element | None:
        name = _name(source)
        if name in _SHAPES:
            return self._group(name, source, [], depth)
        if name in _GROUPS:
            return self._group("g", source, list(source), depth)
        if name == "svg":
            return self._viewport(source, source, depth)
        if name == "use":
            return self._use(source, depth)
        if name in ("text", "image"):
            self.notes["Text and pictures were left out: convert them to paths."] = None
        return None

    def _use(self, use: Element, depth: int) -> Element | None:
        link = use.get(_LINKS[0]) or use.get(_LINKS[1]) or ""
        if not link.startswith("#") or (target := self._named.get(link[1:])) is None:
            self.notes["A use of something outside the file was left out."] = None
            return None
        framed = _name(target) in ("symbol", "svg")
        group = self._group("g", use, [] if framed else [target], depth)
        if framed:
            group.append(self._viewport(target, use, depth + 1))
        group.set("transform", f"{use.get('transform', '')} {_shift(use)}")
        return group

    def _viewport(self, source: Element, sizer: Element, depth: int) -> Element:
        """A symbol or an inner svg, whose viewBox is fitted to a width and a height."""
        frame = Element(
            "svg", {name: source.attrib[name] for name in _PLACING[4:] if name in source.attrib}
        )
        for name in ("width", "height"):
            frame.set(name, sizer.get(name) or source.get(name) or "100%")
        frame.append(self._group("g", source, list(source), depth))
        outer = Element("g", transform=_shift(source))
        outer.append(frame)
        return outer


def _shift(element: Element) -> str:
    return f"translate({element.get('x', 0)}, {element.get('y', 0)})"
