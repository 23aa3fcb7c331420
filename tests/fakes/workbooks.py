"""Workbooks written as raw XML, in shapes and sizes that openpyxl would not write."""

import io
import zipfile


def workbook(*sheets, shared=None, prolog=""):
    """Each sheet is the XML of its rows."""
    numbers, out = range(len(sheets)), io.BytesIO()
    entries = "".join(f'<sheet r:id="r{n}"/>' for n in numbers)
    relations = "".join(f'<Relationship Id="r{n}" Target="{n}.xml"/>' for n in numbers)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="r">{entries}</workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<all>{relations}</all>")
        for n, rows in enumerate(sheets):
            archive.writestr(f"xl/{n}.xml", f'{prolog}<sheetData xmlns:x="x">{rows}</sheetData>')
        if shared:
            archive.writestr("xl/sharedStrings.xml", f"<sst>{shared}</sst>")
    return out.getvalue()


def row(text):
    return f'<row><c t="inlineStr"><is><t>{text}</t></is></c></row>'
