package dev.segue.connectors.jdbc.type;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Types and values by the JDBC standard, for databases other than PostgreSQL. */
public final class JdbcValues {
  /** As in Spark, for a number that declares no precision. */
  private static final DecimalType UNDECLARED = new DecimalType(38, 18);

  private JdbcValues() {}

  public static DataType typeOf(ResultSetMetaData metadata, int column) throws SQLException {
    return switch (metadata.getColumnType(column)) {
      case Types.BOOLEAN -> Primitive.BOOLEAN;
      case Types.BIT -> metadata.getPrecision(column) > 1 ? Primitive.BINARY : Primitive.BOOLEAN;
      case Types.TINYINT -> Primitive.SMALLINT;
      case Types.SMALLINT -> metadata.isSigned(column) ? Primitive.SMALLINT : Primitive.INT;
      case Types.INTEGER -> metadata.isSigned(column) ? Primitive.INT : Primitive.BIGINT;
      case Types.BIGINT ->
          metadata.isSigned(column) ? Primitive.BIGINT : DecimalType.holding(Primitive.BIGINT);
      case Types.REAL -> Primitive.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> Primitive.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL ->
          decimal(metadata.getPrecision(column), metadata.getScale(column));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Primitive.BINARY;
      case Types.DATE -> Primitive.DATE;
      case Types.TIMESTAMP -> Primitive.TIMESTAMP_NTZ;
      case Types.TIMESTAMP_WITH_TIMEZONE -> Primitive.TIMESTAMP;
      default -> Primitive.STRING;
    };
  }

  /** A decimal type, or text if none has room for all values. */
  static DataType decimal(int precision, int scale) {
    if (precision == 0) {
      return UNDECLARED;
    }
    return precision > DecimalType.MAX_PRECISION || scale < 0 || scale > precision
        ? Primitive.STRING
        : new DecimalType(precision, scale);
  }

  /** Appends a value of a result's current row, and returns about how many bytes it has. */
  public static int append(ResultSet row, int column, VectorBuilder into)
      throws SQLException, UnfitValueException {
    Object value = read(row, column, into.type());
    if (value == null || row.wasNull()) {
      into.appendNull();
    } else if (value instanceof BigDecimal exact) {
      Numerics.append(exact, into);
    } else {
      into.appendValue(value instanceof OffsetDateTime time ? time.toInstant() : value);
    }
    return value instanceof String text
        ? text.length()
        : value instanceof byte[] bytes ? bytes.length : Long.BYTES;
  }

  /** A value of a result's current row, as the object that JDBC has for it. */
  public static @Nullable Object read(ResultSet row, int column, DataType type)
      throws SQLException {
    if (type instanceof DecimalType) {
      return row.getBigDecimal(column);
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> row.getBoolean(column);
      case SMALLINT, INT, BIGINT -> row.getLong(column);
      case FLOAT, DOUBLE -> row.getDouble(column);
      case BINARY -> row.getBytes(column);
      case DATE -> row.getObject(column, LocalDate.class);
      case TIMESTAMP_NTZ -> row.getObject(column, LocalDateTime.class);
      case TIMESTAMP -> row.getObject(column, OffsetDateTime.class);
      default -> row.getString(column);
    };
  }

  /** Whether {@link #parse} takes a type. */
  public static boolean isParsed(DataType type) {
    return type != Primitive.BINARY && type != Primitive.BOOLEAN && !type.isFloating();
  }

  /** The object that {@link #read} gave, from its {@code toString}. */
  public static Object parse(String text, DataType type) {
    if (type instanceof DecimalType) {
      return new BigDecimal(text);
    }
    return switch ((Primitive) type) {
      case SMALLINT, INT, BIGINT -> Long.valueOf(text);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP_NTZ -> LocalDateTime.parse(text);
      case TIMESTAMP -> OffsetDateTime.parse(text);
      default -> text;
    };
  }

  /** Binds a vector's value to a parameter for a column of one of {@link Types}. */
  public static void bind(
      PreparedStatement statement, int parameter, Vector vector, int row, int sqlType)
      throws SQLException {
    Object value = vector.value(row);
    if (value == null) {
      statement.setNull(parameter, sqlType);
    } else if (value instanceof Instant time) {
      statement.setObject(
          parameter,
          sqlType == Types.TIMESTAMP
              ? LocalDateTime.ofInstant(time, ZoneOffset.UTC)
              : time.atOffset(ZoneOffset.UTC));
    } else {
      statement.setObject(parameter, value);
    }
  }

  /** The type in standard SQL of the column that is created for values of a type. */
  public static String nameOf(DataType type) {
    if (type instanceof DecimalType) {
      return type.toString().toUpperCase(Locale.ROOT);
    } else if (!(type instanceof Primitive)) {
      throw new SegueException(
          "only PostgreSQL takes a value of the type "
              + type
              + ". Make it text, as with `to_json` or a cast.");
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> "BOOLEAN";
      case TINYINT, SMALLINT -> "SMALLINT";
      case INT -> "INTEGER";
      case BIGINT -> "BIGINT";
      case FLOAT -> "REAL";
      case DOUBLE -> "DOUBLE PRECISION";
      case STRING, VOID -> "VARCHAR(4000)";
      case BINARY -> "BLOB";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP(6) WITH TIME ZONE";
      case TIMESTAMP_NTZ -> "TIMESTAMP(6)";
    };
  }
}
