"""The same rows of (id, source, translation), saved in each format."""

import csv
import json
from xml.sax.saxutils import escape

import openpyxl
import pandas as pd
import polib


def tmx(*units, source="en-GB"):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx version="1.4">\n'
        f"<header srclang='{source}'/>\n<body>\n{''.join(units)}</body>\n</tmx>\n"
    )


def tu(number, **segments):
    variants = (f'<tuv xml:lang="{tag.replace("_", "-")}"><seg>{text}</seg></tuv>' for tag, text in segments.items())
    return f'<tu tuid="{number}">{"".join(variants)}</tu>\n'


def xliff_1(*units, target="de-DE"):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        f'<file original="a" source-language="en" target-language="{target}" datatype="plaintext"><body>\n'
        f"{''.join(units)}</body></file></xliff>"
    )


def post_edit_1(number, src, mt, pe, state="final", origin="MT"):
    return (
        f'<trans-unit id="{number}"><source>{src}</source><target state="{state}">{pe}</target>'
        f'<alt-trans origin="{origin}"><target>{mt}</target></alt-trans></trans-unit>\n'
    )


def xliff_2(*units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:m="urn:oasis:names:tc:xliff:matches:2.0"'
        f' version="2.1" srcLang="en" trgLang="de">\n<file id="f">\n{"".join(units)}</file></xliff>'
    )


def save(path, rows):
    escaped = [(number, escape(src), escape(mt)) for number, src, mt in rows]
    sides = [(number, f"<source>{src}</source><target>{mt}</target>") for number, src, mt in escaped]
    texts = {
        "tmx": tmx(*(tu(number, en_GB=src, de=mt) for number, src, mt in escaped)),
        "xlf": xliff_1(*(f'<trans-unit id="{number}">{both}</trans-unit>\n' for number, both in sides)),
        "xliff": xliff_2(*(f'<unit id="{number}"><segment>{both}</segment></unit>\n' for number, both in sides)),
        "jsonl": "".join(json.dumps({"id": number, "src": src, "mt": mt}) + "\n" for number, src, mt in rows),
    }
    match ending := path.suffix[1:]:
        case "csv" | "tsv":
            with path.open("w", encoding="utf-8-sig", newline="") as file:
                writer = csv.writer(file, "excel" if ending == "csv" else "excel-tab", quoting=csv.QUOTE_ALL)
                writer.writerows([("id", "src", "mt"), *rows])
        case "parquet":
            pd.DataFrame(rows, columns=["id", "src", "mt"], dtype=str).to_parquet(path)
        case "xlsx":
            book = openpyxl.Workbook()
            for row in [("Strings for May",), ("id", "src", "mt"), *rows]:
                book.active.append(row)
            book.save(path)
        case "po":
            catalogue = polib.POFile()
            catalogue.metadata = {"Language": "de", "Content-Type": "text/plain; charset=UTF-8"}
            catalogue += [polib.POEntry(msgctxt=number, msgid=src, msgstr=mt) for number, src, mt in rows]
            catalogue.save(path)
        case _:
            path.write_text(texts[ending], "utf-8")
    return path


ENDINGS = ["tsv", "csv", "jsonl", "parquet", "xlsx", "tmx", "xlf", "xliff", "po"]
