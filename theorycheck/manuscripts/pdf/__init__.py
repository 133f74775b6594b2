"""The numbered results of a PDF, and pictures of them. No script or form in it is run."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
from PIL import Image

from theorycheck.errors import InputError
from theorycheck.manuscripts.lines import passages_of
from theorycheck.manuscripts.model import Manuscript, Region
from theorycheck.manuscripts.pdf.layout import lines_of, rows_of, title_of
from theorycheck.manuscripts.pdf.runs import boxes_of, runs_of
from theorycheck.manuscripts.proofs import linked

MOST_PAGES = 1000
#: Pixels to a point, and the white around a picture in points.
_SCALE, _MARGIN = 2.5, 1.5
_LONGEST_SIDE = 1500


@contextmanager
def _opened(content: bytes, name: object) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise InputError(f"{name} is encrypted; save a copy without its password") from None
        raise InputError(f"{name} is a damaged PDF: {error}") from None


def read_pdf(content: bytes, name: object) -> Manuscript:
    pages = []
    with _opened(content, name) as document:
        if len(document) > MOST_PAGES:
            raise InputError(f"{name} has more than the limit of {MOST_PAGES:,} pages")
        for number, page in enumerate(document, 1):
            with closing(page), closing(page.get_textpage()) as text:
                pages.append(rows_of(runs_of(text.raw), boxes_of(page.raw), number))
        images = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
        has_image = bool(pages) and any(document[0].get_objects(images))
    lines = lines_of(pages)
    statements = linked(passages_of(lines, " "))
    # A scan may have a line or two of real text, such as a library's stamp.
    if not lines or (has_image and not statements and len(lines) < 5 * len(pages)):
        raise InputError(
            f"{name} holds no running text, so it is probably scanned; run OCR on it first"
        )
    return Manuscript(title_of(pages[0]), statements, has_latex=False)


def pictures(content: bytes, statements: list[list[Region]]) -> Iterator[tuple[bytes, float]]:
    """For each statement a PNG, with its regions one under another, and its width in points."""
    with _opened(content, "the paper") as document:
        for regions in statements:
            parts = [_cropped(document[region.page - 1], region) for region in regions]
            size = max(part.width for part in parts), sum(part.height for part in parts)
            picture, top = Image.new("L", size, "white"), 0
            for part in parts:
                picture.paste(part, (0, top))
                top += part.height
            stream = io.BytesIO()
            # Sixteen greys look the same, in half the bytes.
            picture = picture.point([round(grey / 17) for grey in range(256)])
            picture.putpalette([17 * grey for grey in range(16) for _ in "RGB"])
            picture.save(stream, "PNG", bits=4)
            yield stream.getvalue(), picture.width / _SCALE


def _cropped(page: pypdfium2.PdfPage, region: Region) -> Image.Image:
    left, bottom, right, top = page.get_bbox()
    page.set_rotation(0)
    cuts = (region.left - left, region.bottom - bottom, right - region.right, top - region.top)
    crop = [max(cut - _MARGIN, 0) for cut in cuts]
    width, height = right - left - crop[0] - crop[2], top - bottom - crop[1] - crop[3]
    if not (2 < width < _LONGEST_SIDE and 2 < height < _LONGEST_SIDE):
        return Image.new("L", (1, 1), "white")
    bitmap = page.render(scale=_SCALE, crop=crop, grayscale=True, draw_annots=False)
    picture: Image.Image = bitmap.to_pil().convert("L")
    return picture
