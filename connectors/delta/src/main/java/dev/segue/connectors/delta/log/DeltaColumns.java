package dev.segue.connectors.delta.log;

import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.TableSchema;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives a table's columns Segue's types, and the names and ids that its files know them by.
 *
 * @param localTime the type of a timestamp without a zone
 */
public record DeltaColumns(ColumnMapping.ColumnMappingMode mapping, DataType localTime) {
  /** The property of a table that Segue created. */
  public static final String CREATED_BY_SEGUE = "segue.created";

  private static final Map<String, DataType> SCALARS =
      Map.ofEntries(
          Map.entry("boolean", Primitive.BOOLEAN),
          Map.entry("byte", Primitive.TINYINT),
          Map.entry("short", Primitive.SMALLINT),
          Map.entry("integer", Primitive.INT),
          Map.entry("long", Primitive.BIGINT),
          Map.entry("float", Primitive.FLOAT),
          Map.entry("double", Primitive.DOUBLE),
          Map.entry("binary", Primitive.BINARY),
          Map.entry("date", Primitive.DATE),
          Map.entry("timestamp", Primitive.TIMESTAMP));

  /**
   * The columns to read. A timestamp without a zone is taken as UTC unless Segue created the table,
   * as in Parquet files.
   */
  public static TableSchema toRead(Snapshot table) {
    boolean isOwn = Boolean.parseBoolean(table.getTableProperties().get(CREATED_BY_SEGUE));
    return of(table, isOwn ? Primitive.TIMESTAMP_NTZ : Primitive.TIMESTAMP);
  }

  /** The columns to write. */
  public static TableSchema toWrite(Snapshot table) {
    return of(table, Primitive.TIMESTAMP_NTZ);
  }

  /** The columns of the log's own files. */
  static StructType ofActions(io.delta.kernel.types.StructType actions) {
    DeltaColumns types =
        new DeltaColumns(ColumnMapping.ColumnMappingMode.NONE, Primitive.TIMESTAMP);
    return TableColumn.schemaOf(actions.fields().stream().map(types::field).toList());
  }

  private static TableSchema of(Snapshot table, DataType localTime) {
    DeltaColumns types =
        new DeltaColumns(ColumnMapping.getColumnMappingMode(table.getTableProperties()), localTime);
    List<TableColumn> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    for (StructField field : table.getSchema().fields()) {
      try {
        columns.add(types.field(field));
      } catch (SegueException e) {
        unsupported.put(field.getName(), e.detail());
      }
    }
    return new TableSchema(columns, unsupported);
  }

  private TableColumn field(StructField field) {
    return mapping == ColumnMapping.ColumnMappingMode.NONE
        ? part(field)
        : column(field, ColumnMapping.getColumnId(field), ColumnMapping.getPhysicalName(field));
  }

  /** A list's element, and a map's key and value, never have ids. */
  private TableColumn part(StructField field) {
    return column(field, FieldMapping.NO_ID, field.getName());
  }

  private TableColumn column(StructField field, int id, String storedName) {
    io.delta.kernel.types.DataType stated = field.getDataType();
    List<TableColumn> children = List.of();
    DataType type;
    if (stated instanceof io.delta.kernel.types.StructType struct) {
      children = struct.fields().stream().map(this::field).toList();
      type = TableColumn.schemaOf(children);
    } else if (stated instanceof io.delta.kernel.types.ArrayType array) {
      children = List.of(part(array.getElementField()));
      type = new ArrayType(children.get(0).type());
    } else if (stated instanceof io.delta.kernel.types.MapType map) {
      children = List.of(part(map.getKeyField()), part(map.getValueField()));
      type = new MapType(children.get(0).type(), children.get(1).type());
    } else {
      type = scalar(stated);
    }
    return new TableColumn(
        field.getName(),
        id,
        List.of(storedName),
        type,
        children,
        !field.isNullable(),
        null,
        mapping != ColumnMapping.ColumnMappingMode.ID);
  }

  private DataType scalar(io.delta.kernel.types.DataType stated) {
    if (stated instanceof io.delta.kernel.types.DecimalType decimal) {
      return new DecimalType(decimal.getPrecision(), decimal.getScale());
    } else if (stated instanceof StringType) {
      return Primitive.STRING;
    }
    String name = stated.toString();
    DataType type = name.equals("timestamp_ntz") ? localTime : SCALARS.get(name);
    if (type == null) {
      throw new SegueException("the Delta type " + name + " is not supported");
    }
    return type;
  }
}
