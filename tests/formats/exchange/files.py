"""Small glossaries and memories, as other programs write them."""

import openpyxl


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def unit(changed="", **texts):
    variants = "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in texts.items())
    return f'<tu changedate="{changed}">{variants}</tu>' if changed else f"<tu>{variants}</tu>"


def tmx_text(*units, prologue='<?xml version="1.0" encoding="UTF-8"?>'):
    body = "\n".join(units)
    return f'{prologue}\n<tmx version="1.4"><header srclang="en"/><body>\n{body}\n</body></tmx>'
