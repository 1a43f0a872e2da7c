"""Prints the rows of the Delta table in a folder, with a bar between some of their columns."""
import sys

import pyarrow
from deltalake import DeltaTable, QueryBuilder

folder, columns = sys.argv[1], sys.argv[2]
rows = QueryBuilder().register("t", DeltaTable(folder)).execute(f"SELECT {columns} FROM t")
for row in pyarrow.table(rows.read_all()).to_pylist():
    print("|".join(str(value) for value in row.values()))
