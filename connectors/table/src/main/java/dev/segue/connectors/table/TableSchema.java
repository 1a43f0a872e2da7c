package dev.segue.connectors.table;

import java.util.List;
import java.util.Map;

/**
 * A table's columns.
 *
 * @param unsupported why each column that is left out cannot be read
 */
public record TableSchema(List<TableColumn> columns, Map<String, String> unsupported) {}
