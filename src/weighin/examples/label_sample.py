"""Does your part of the labelling tutorial: `python examples/label_sample.py sample.xlsx`."""

import csv
import sys
from pathlib import Path

from openpyxl import load_workbook

with Path(__file__).with_name("tickets-labelled.csv").open(encoding="utf-8") as file:
    truths = {row["id"]: row["truth"] for row in csv.DictReader(file)}

book = load_workbook(sys.argv[1])
header, *rows = book.worksheets[0].rows
names = [cell.value for cell in header]
for row in rows:
    row[names.index("truth")].value = truths[str(row[names.index("id")].value)]
book.save(sys.argv[1])
print(f"Labelled {len(rows)} rows.")
