"""read_files.py FORMAT FOLDER INPUT: says whether each reader finds the JSON input's rows in a folder."""

import base64
import datetime
import decimal
import glob
import json
import math
import re
import struct
import sys

import duckdb
import fastparquet
import polars
import pyarrow
import pyarrow.dataset

FORMAT, FOLDER, INPUT = sys.argv[1:]
FILES = glob.glob(f"{FOLDER}/**/part-*.{FORMAT}", recursive=True)


def count_of(*factors):
    """Parquet holds an interval as a count of microseconds or months, as Spark writes it."""

    def parse(literal):
        parts = map(int, re.findall(r"\d+", literal))
        count = sum(part * factor for part, factor in zip(parts, factors))
        return -count if "'-" in literal else count

    return parse


PARSERS = {
    "single": lambda number: struct.unpack("f", struct.pack("f", float(number)))[0],
    "real": float,
    "day": datetime.date.fromisoformat,
    "instant": datetime.datetime.fromisoformat,
    "wall": datetime.datetime.fromisoformat,
    "span": count_of(86_400_000_000, 3_600_000_000, 60_000_000, 1_000_000),
    "term": count_of(12, 1),
    "raw": base64.b64decode,
}

# Text files state no types, so they are compared where a reader's inference loses nothing.
TEXT_COLUMNS = ["id", "flag", "tiny", "small", "big", "word", "text"]


def plain(value):
    """A value with NaN as text, a map as a dict, and no null members."""
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    if isinstance(value, list) and value and isinstance(value[0], tuple):
        value = dict(value)
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items() if member is not None}
    return [plain(item) for item in value] if isinstance(value, list) else value


def with_duckdb():
    options = ", allow_quoted_nulls = false" if FORMAT == "csv" else ""
    table = duckdb.sql(f"from read_{FORMAT}({FILES}{options})")
    table = table if FORMAT == "parquet" else table.select(*TEXT_COLUMNS)
    return [dict(zip(table.columns, row)) for row in table.fetchall()]


def with_pyarrow():
    if FORMAT == "parquet":
        table = pyarrow.dataset.dataset(FOLDER, partitioning="hive").to_table()
        return table.to_pylist(maps_as_pydicts="strict")
    if FORMAT == "csv":
        from pyarrow import csv

        parsing = csv.ParseOptions(newlines_in_values=True)
        nulls = csv.ConvertOptions(strings_can_be_null=True, quoted_strings_can_be_null=False)
        tables = [csv.read_csv(file, None, parsing, nulls) for file in FILES]
    else:
        from pyarrow import json as arrow_json

        kinds = ["int64", "bool", "int64", "int64", "int64", "string", "string"]
        schema = pyarrow.schema(zip(TEXT_COLUMNS, kinds))
        parsing = arrow_json.ParseOptions(schema, unexpected_field_behavior="ignore")
        tables = [arrow_json.read_json(file, None, parsing) for file in FILES]
    return [row for table in tables for row in table.to_pylist()]


def with_polars():
    if FORMAT != "parquet":
        scan = polars.scan_csv if FORMAT == "csv" else polars.scan_ndjson
        return scan(FILES).select(TEXT_COLUMNS).collect().to_dicts()
    rows = polars.read_parquet(FILES).to_dicts()
    for row in rows:
        if isinstance(row["pairs"], list):
            row["pairs"] = {entry["key"]: entry["value"] for entry in row["pairs"]}
    return rows


def with_fastparquet():
    frame = fastparquet.ParquetFile(FILES).to_pandas()
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    for row in rows:
        row["point"] = plain({"x": row["point.x"], "name": row["point.name"]}) or None
        row["day"] = None if row["day"] is None else row["day"].date()
        row["instant"] = None if row["instant"] is None else row["instant"].tz_localize("UTC")
    return rows


def agrees(reader, column, found, wanted):
    """fastparquet has no decimals, no NaN apart from null, no lists of structs, and no far days."""
    if reader == "fastparquet":
        if isinstance(wanted, decimal.Decimal):
            return math.isclose(found, wanted, rel_tol=1e-15)
        if column == "day" and wanted is not None and not 1677 < wanted.year < 2262:
            return True
        if column == "deep" or (wanted == "NaN" and found is None):
            return True
    return found == wanted


def main():
    with open(INPUT, encoding="utf-8") as lines:
        records = [json.loads(line, parse_float=decimal.Decimal) for line in lines]
    expected = [
        plain({name: PARSERS.get(name, plain)(value) for name, value in record.items()})
        for record in records
    ]
    columns = list(expected[-1]) if FORMAT == "parquet" else TEXT_COLUMNS
    readers = {"duckdb": with_duckdb, "pyarrow": with_pyarrow, "polars": with_polars}
    if FORMAT == "parquet":
        readers["fastparquet"] = with_fastparquet
    for reader, read in readers.items():
        rows = sorted(map(plain, read()), key=lambda row: row["id"])
        differences = {}
        for row, wanted in zip(rows, expected, strict=True):
            for column in columns:
                if not agrees(reader, column, row.get(column), wanted.get(column)):
                    differences.setdefault(column, (row["id"], row.get(column), wanted.get(column)))
        print(reader, differences or "agrees")


main()
