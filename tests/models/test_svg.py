"""Outlines from SVG. Lengths in these drawings are millimetres unless a test says otherwise."""

import numpy as np
import pytest

from antinode.models.shapes.reading import load_shape
from antinode.physics.errors import InputError

PAGE = 'width="100mm" height="100mm" viewBox="0 0 100 100"'
SQUARE = '<rect width="40" height="40"/>'
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


@pytest.fixture
def read(tmp_path):
    def read(content, page=PAGE, head=""):
        (tmp_path / "a.svg").write_text(f"{head}<svg {NAMESPACES} {page}>{content}</svg>")
        return load_shape(tmp_path / "a.svg")

    return read


def summary(drawing):
    return pytest.approx(drawing.area * 1e6, rel=1e-4), len(drawing.parts), drawing.holes


@pytest.mark.parametrize(
    "page, content, width, height",
    [
        (PAGE, SQUARE, 40, 40),
        ('width="100mm" height="50mm"', '<rect width="96" height="48"/>', 25.4, 12.7),
        ('width="100mm" height="50mm"', '<rect width="60mm" height="2cm"/>', 60, 20),
        ('width="100mm" height="50mm"', '<rect width="100%" height="50%"/>', 100, 25),
        ('width="20cm" viewBox="-5,-5,100,50"', SQUARE, 80, 80),
        ('width="2in" height="72pt" viewBox="0 0 40 40"', SQUARE, 25.4, 25.4),
        (
            'width="2in" height="1in" viewBox="0 0 40 40" preserveAspectRatio="none"',
            SQUARE,
            50.8,
            25.4,
        ),
        ('width="100%" height="100%" viewBox="0 0 96 96"', '<circle r="48"/>', 25.4, 25.4),
        ("", '<rect width="96" height="96"/>', 25.4, 25.4),
    ],
)
def test_the_size_is_what_a_ruler_would_give(read, page, content, width, height):
    assert read(content, page).extent * 1000 == pytest.approx([width, height], rel=1e-6)


def test_the_top_of_the_page_stays_at_the_top(read):
    outline = read('<path d="M10 10 H50 L10 30 Z"/>').outline
    assert outline.centroid * 1000 == pytest.approx([70 / 3, 100 - 50 / 3])


@pytest.mark.parametrize(
    "rule, inner, holes",
    [
        ("evenodd", "h20 v20 h-20", 1),
        ("evenodd", "v20 h20 v-20", 1),
        ("nonzero", "h20 v20 h-20", 0),
        ("nonzero", "v20 h20 v-20", 1),
    ],
)
def test_holes_follow_the_fill_rule(read, rule, inner, holes):
    path = f'<g style="fill-rule:{rule}"><path d="M0 0 h40 v40 h-40 z m10 10 {inner} z"/></g>'
    assert summary(read(path)) == (1600 - 400 * holes, 1, holes)


@pytest.mark.parametrize("rule, parts", [("nonzero", 1), ("evenodd", 5)])
def test_a_pentagram_is_solid_or_hollow_by_the_fill_rule(read, rule, parts):
    turns = np.arange(5) * 4 * np.pi / 5
    points = " ".join(f"{50 * np.cos(a)},{50 * np.sin(a)}" for a in turns)
    star = 1.1225699 * 50**2
    pentagon = 2.5 * (50 * 0.381966) ** 2 * np.sin(2 * np.pi / 5)
    drawing = read(f'<polygon fill-rule="{rule}" points="{points}"/>')
    assert summary(drawing) == (star - pentagon * (parts == 5), parts, 0)


@pytest.mark.parametrize(
    "content, area, parts, holes",
    [
        (SQUARE + '<rect x="30" y="30" width="20" height="20" fill="red"/>', 1900, 1, 0),
        (SQUARE + '<circle cx="20" cy="20" r="10" fill="#FFF"/>', 1600 - 100 * np.pi, 1, 1),
        ('<rect width="100" height="100" fill="white"/>' + SQUARE, 1600, 1, 0),
        (SQUARE + '<rect width="9" height="9" class="a"/><style>.a{fill:#fff}</style>', 1519, 1, 0),
        (SQUARE + '<path d="M20 -9 V49" stroke="white" stroke-width="4"/>', 1440, 2, 0),
        ('<rect width="40" height="40" stroke="red" stroke-width="4"/>', 44**2, 1, 0),
        ('<rect width="40" height="40" stroke="red" stroke-width="0.26"/>', 1600, 1, 0),
        ('<rect width="40" height="40" fill="white"/>', 1600, 1, 0),
        (SQUARE + '<circle r="70" display="none"/><circle r="70" opacity="0"/>', 1600, 1, 0),
        (SQUARE + '<mask><circle r="70"/></mask><symbol><circle r="70"/></symbol>', 1600, 1, 0),
        ('<ellipse rx="20" ry="10" transform="skewX(40) rotate(30)"/>', 200 * np.pi, 1, 0),
        ('<path d="M0 0 Q20 30 40 0"/>', 400, 1, 0),
        ('<path d="M10 0 A10 -10 0 1 1 0 -10 L0 0 Z"/>', 75 * np.pi, 1, 0),
        ('<rect width="40" height="40" rx="5"/>', 1500 + 25 * np.pi, 1, 0),
    ],
)  # fmt: skip
def test_shapes_are_painted_in_turn_as_a_browser_paints_them(read, content, area, parts, holes):
    assert summary(read(content)) == (area, parts, holes)


def test_a_use_places_a_copy_and_fits_a_symbol(read):
    parts = read(
        '<defs><rect id="a" width="10" height="10"/></defs>'
        '<symbol id="b" viewBox="0 0 1 1"><rect width="1" height="1"/></symbol>'
        '<use xlink:href="#a" x="5" y="10" transform="scale(2)"/>'
        '<use href="#b" x="50" y="60" width="30" height="30"/>'
    ).parts
    assert parts[0].bounds * 1000 == pytest.approx(np.array([[50, 10], [80, 40]]))
    assert parts[1].bounds * 1000 == pytest.approx(np.array([[10, 60], [30, 80]]))


@pytest.mark.parametrize("paint", ['fill="none" stroke="red"', 'fill="white" stroke="black"'])
def test_a_drawing_with_no_colour_is_cut_along_its_lines_even_off_the_page(read, paint):
    rings = "".join(f'<circle r="{r}"/>' for r in (10, 120, 30, 30))
    assert summary(read(f"<g {paint}>{rings}</g>")) == (np.pi * (120**2 - 900 + 100), 2, 1)


def test_curves_keep_their_shape_and_only_true_corners_are_corners(read):
    assert read('<circle r="30"/>').area == pytest.approx(np.pi * 0.03**2, rel=1e-8)
    assert not read('<rect width="40" height="9" rx="2"/>').outline.rim.corners.any()
    lens = read('<path d="M0 0 Q20 1 40 0 Q20 -1 0 0"/>').outline
    assert lens.rim.corners.sum() == 2


@pytest.mark.parametrize(
    "extra, warning",
    [
        ("<text>A</text>", "Text and pictures"),
        ('<g clip-path="url(#c)"/>', "Clipping"),
        ('<circle cx="20" cy="20" r="5" fill="none" stroke="red" stroke-width=".1"/>', "no fill"),
    ],
)
def test_what_is_left_out_is_reported(read, extra, warning):
    drawing = read(SQUARE + extra)
    assert summary(drawing) == (1600, 1, 0) and warning in drawing.warnings[0]


def test_nothing_outside_the_file_is_opened(read, tmp_path):
    (tmp_path / "other.svg").write_text(f'<svg {NAMESPACES}><circle id="a" r="90"/></svg>')
    (tmp_path / "red.dtd").write_text('<!ATTLIST rect transform CDATA "scale(2)">')
    other = (tmp_path / "other.svg").as_uri()
    head = f'<!DOCTYPE svg SYSTEM "{(tmp_path / "red.dtd").as_uri()}">'
    drawing = read(f'{SQUARE}<use href="{other}#a"/><image href="{other}"/>', head=head)
    assert summary(drawing) == (1600, 1, 0) and "outside the file" in drawing.warnings[0]
    with pytest.raises(InputError, match="entity other"):
        read("&other;", head=f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other}">]>')


def test_plain_entities_are_read_and_those_that_multiply_are_refused(read):
    plain = '<!DOCTYPE svg [<!ENTITY side "40">]>'
    assert summary(read('<rect width="&side;" height="&side;"/>', head=plain)) == (1600, 1, 0)
    with pytest.raises(InputError, match="entity b"):
        read("&b;", head='<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>')
    with pytest.raises(InputError, match="entity a"):
        read("&a;" * 5000, head=f'<!DOCTYPE svg [<!ENTITY a "{"x" * 5000}">]>')


DOUBLING = "".join(
    f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(40)
)


@pytest.mark.parametrize(
    "content, cause",
    [
        ("<g>" * 5000 + SQUARE + "</g>" * 5000, "nest more than 100 deep"),
        ('<g id="a"><use href="#a"/></g>', "use themselves"),
        (f'<defs><g id="g0"/>{DOUBLING}</defs><use href="#g40"/>', "20000 elements"),
        ('<path d="M0 0' + " l1 1" * 50_001 + '"/>', "50000 vertices"),
        ("".join(f'<circle cx="{n}" r=".4"/>' for n in range(501)), "501 loops"),
        ("", "no shape"),
        ("<text>Drum</text>", "convert them to paths"),
        (
            '<path d="M0 0 H40 V40 H1" fill="none" stroke="red"/>',
            r"gap near \(0(.001)?, 0.(1|06)\)",
        ),
        (SQUARE + '<rect width="40" height="40" fill="white"/>', "no area"),
        ('<path d="M0 0 H40 V40 L banana"/>', "damaged"),
        ('<path d="M0 0 H1e999 V40 Z"/>', "finite|damaged"),
        ("<g>", "not SVG"),
    ],
    ids=range(12),
)
def test_a_drawing_past_a_limit_or_with_no_body_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"a.svg: .*({cause})"):
        read(content)
