package dev.segue.connectors.jdbc.type;

import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Maps PostgreSQL's types to Segue's, and back. A type with no counterpart is read as its text. */
public final class PostgresTypes {
  /** PostgreSQL counts from the year 2000. */
  static final int EPOCH_DAYS = 10_957;

  static final long EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000L;

  private static final List<Mapping> MAPPINGS =
      List.of(
          new Mapping(Primitive.BOOLEAN, "boolean", Oid.BOOL, Oid.BOOL_ARRAY),
          new Mapping(Primitive.SMALLINT, "smallint", Oid.INT2, Oid.INT2_ARRAY),
          new Mapping(Primitive.TINYINT, "smallint", Oid.INT2, Oid.INT2_ARRAY),
          new Mapping(Primitive.INT, "integer", Oid.INT4, Oid.INT4_ARRAY),
          new Mapping(Primitive.BIGINT, "bigint", Oid.INT8, Oid.INT8_ARRAY),
          new Mapping(Primitive.FLOAT, "real", Oid.FLOAT4, Oid.FLOAT4_ARRAY),
          new Mapping(Primitive.DOUBLE, "double precision", Oid.FLOAT8, Oid.FLOAT8_ARRAY),
          new Mapping(Primitive.STRING, "text", Oid.TEXT, Oid.TEXT_ARRAY),
          new Mapping(Primitive.VOID, "text", Oid.TEXT, Oid.TEXT_ARRAY),
          new Mapping(Primitive.BINARY, "bytea", Oid.BYTEA, Oid.BYTEA_ARRAY),
          new Mapping(Primitive.DATE, "date", Oid.DATE, Oid.DATE_ARRAY),
          new Mapping(Primitive.TIMESTAMP, "timestamptz", Oid.TIMESTAMPTZ, Oid.TIMESTAMPTZ_ARRAY),
          new Mapping(Primitive.TIMESTAMP_NTZ, "timestamp", Oid.TIMESTAMP, Oid.TIMESTAMP_ARRAY));

  /** The types whose binary form is their text. */
  private static final Set<Integer> TEXTS =
      Set.of(Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.NAME, Oid.JSON);

  private record Mapping(DataType type, String name, int oid, int arrayOid) {}

  private PostgresTypes() {}

  /** The type of a result's column. For a domain it is the type beneath. */
  public static int oidOf(ResultSet result, int column) throws SQLException {
    return result.unwrap(PgResultSet.class).getColumnOID(column);
  }

  public static DataType typeOf(int oid, ResultSetMetaData metadata, int column)
      throws SQLException {
    if (oid == Oid.NUMERIC || oid == Oid.NUMERIC_ARRAY) {
      DataType decimal =
          JdbcValues.decimal(metadata.getPrecision(column), metadata.getScale(column));
      return oid == Oid.NUMERIC ? decimal : new ArrayType(decimal);
    }
    for (Mapping mapping : MAPPINGS) {
      if (oid == mapping.oid || oid == mapping.arrayOid) {
        return oid == mapping.oid ? mapping.type : new ArrayType(mapping.type);
      }
    }
    // An array of boxes alone is not separated by commas.
    boolean isArray =
        !TEXTS.contains(oid)
            && oid != Oid.BOX_ARRAY
            && metadata.getColumnType(column) == Types.ARRAY;
    return isArray ? new ArrayType(Primitive.STRING) : Primitive.STRING;
  }

  /** The type of the column that is created for values of a type. */
  public static String nameOf(DataType type) {
    return mappingOf(type).name;
  }

  /** The OID of the column that is created for values of a type. */
  public static int oidOf(DataType type) {
    return mappingOf(type).oid;
  }

  /** Whether {@link BinaryDecoder} reads a column of this OID as this type. */
  public static boolean readsBinary(int oid, DataType type) {
    return type == Primitive.STRING ? TEXTS.contains(oid) : !type.isNested();
  }

  /** Whether {@link BinaryEncoder} writes values of this type to a column of this OID. */
  public static boolean writesBinary(DataType type, int oid) {
    return oid == oidOf(type)
        || type == Primitive.VOID
        || (type == Primitive.STRING
            && (TEXTS.contains(oid) || oid == Oid.JSONB || oid == Oid.UUID));
  }

  /** SQL for a column's value as the replication log spells it. */
  public static String asText(String column, int oid) {
    // A cast is quicker, but some types' casts give other text than their output functions.
    return oid == Oid.UUID || oid == Oid.JSONB
        ? column + "::text"
        : "CASE WHEN num_nulls(" + column + ") = 0 THEN concat(" + column + ") END";
  }

  /** Whether values of a type are stored as JSON. */
  static boolean isJson(DataType type) {
    return type instanceof ArrayType array ? array.element().isNested() : type.isNested();
  }

  private static Mapping mappingOf(DataType type) {
    if (isJson(type)) {
      return new Mapping(type, "jsonb", Oid.JSONB, Oid.JSONB_ARRAY);
    } else if (type instanceof ArrayType array) {
      Mapping element = mappingOf(array.element());
      return new Mapping(type, element.name + "[]", element.arrayOid, element.arrayOid);
    } else if (type instanceof DecimalType decimal) {
      return new Mapping(
          type,
          "numeric(" + decimal.precision() + "," + decimal.scale() + ")",
          Oid.NUMERIC,
          Oid.NUMERIC_ARRAY);
    } else if (type instanceof IntervalType) {
      return new Mapping(type, "interval", Oid.INTERVAL, Oid.INTERVAL_ARRAY);
    }
    return MAPPINGS.stream().filter(mapping -> mapping.type == type).findFirst().orElseThrow();
  }
}
