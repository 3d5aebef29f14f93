"""Small files in each format that needs a library to write."""

import docx
import openpyxl
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def write_workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_docx(path, paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(path)


def write_pdf(path, pages):
    """`pages` has the lines of each page."""

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    writer = pypdf.PdfWriter()
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), DecodedStreamObject()
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        content.set_data(f"BT /F 10 Tf 12 TL 50 750 Td {shown} ET".encode("latin-1", "replace"))
        page[NameObject("/Resources")] = named(Font=named(F=font))
        page.replace_contents(content)
    writer.write(path)
