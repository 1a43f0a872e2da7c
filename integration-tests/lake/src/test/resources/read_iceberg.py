"""Prints the rows of the Iceberg table in a folder, with a bar between some of their columns."""
import sys

from pyiceberg.table import StaticTable

folder, columns = sys.argv[1], sys.argv[2].split(",")
with open(f"{folder}/metadata/version-hint.text") as hint:
    table = StaticTable.from_metadata(f"{folder}/metadata/v{hint.read().strip()}.metadata.json")
for row in table.scan().to_arrow().to_pylist():
    print("|".join(str(row[column]) for column in columns))
