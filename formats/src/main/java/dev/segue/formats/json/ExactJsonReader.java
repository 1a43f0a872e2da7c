package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Reads JSON that has just the names and types of a schema, and declines any other. So its results
 * do not depend on a dialect, and a slower reader is left with only the doubtful values. One thread
 * may use it.
 */
public final class ExactJsonReader {

  private final JsonScanner in = new JsonScanner();
  private final Shape root;

  private enum Kind {
    STRING,
    WHOLE,
    DOUBLE,
    DECIMAL,
    BOOLEAN,
    TIMESTAMP,
    DATE,
    STRUCT,
    ARRAY,
    MAP,
    OTHER
  }

  /** A type, with its fields' names as bytes. */
  private static final class Shape {
    private final Kind kind;
    private final int depth;
    private final Shape[] children;
    private final KeyTable names = new KeyTable(0);

    Shape(DataType type, int depth) {
      this.depth = depth;
      List<DataType> parts = JsonValueWriter.partsOf(type);
      children = parts.stream().map(part -> new Shape(part, depth + 1)).toArray(Shape[]::new);
      if (type instanceof StructType struct) {
        struct.names().stream()
            .map(name -> name.getBytes(UTF_8))
            .forEach(name -> names.add(name, 0, name.length, KeyHash.of(name, 0, name.length)));
      }
      kind = type instanceof StructType && names.size() < parts.size() ? Kind.OTHER : kindOf(type);
    }
  }

  /** Times are read as a cast reads them. */
  public ExactJsonReader(DataType type) {
    root = new Shape(type, 0);
  }

  /** Appends the value that some text starts with, or else returns false and appends nothing. */
  public boolean append(BytesVector text, int row, VectorBuilder into) {
    int size = into.size();
    in.reset(text.data(), text.start(row), text.start(row) + text.length(row));
    try {
      require(in.peek() != 'n');
      read(root, into);
      return true;
    } catch (BadJson e) {
      into.truncate(size);
      return false;
    }
  }

  private static Kind kindOf(DataType type) {
    if (type instanceof Primitive primitive) {
      return switch (primitive) {
        case STRING -> Kind.STRING;
        case TINYINT, SMALLINT, INT, BIGINT -> Kind.WHOLE;
        case DOUBLE -> Kind.DOUBLE;
        case BOOLEAN -> Kind.BOOLEAN;
        case TIMESTAMP -> Kind.TIMESTAMP;
        case DATE -> Kind.DATE;
        default -> Kind.OTHER;
      };
    } else if (type instanceof StructType) {
      return Kind.STRUCT;
    } else if (type instanceof DecimalType) {
      return Kind.DECIMAL;
    }
    return type instanceof ArrayType ? Kind.ARRAY : type instanceof MapType ? Kind.MAP : Kind.OTHER;
  }

  private void read(Shape shape, VectorBuilder into) {
    int first = in.peek();
    if (first == '"') {
      in.scanString();
      readText(shape.kind, into);
    } else if (first == 'n') {
      in.skipWord("null");
      into.appendNull();
    } else if (first == '{' && shape.kind == Kind.STRUCT) {
      readStruct(shape, (StructBuilder) into);
    } else if (first == '{' && shape.kind == Kind.MAP) {
      readMap(shape, (MapBuilder) into);
    } else if (first == '[' && shape.kind == Kind.ARRAY) {
      ArrayBuilder array = (ArrayBuilder) into;
      for (boolean more = in.enter(']'); more; more = in.proceed(']')) {
        read(shape.children[0], array.elements());
      }
      array.endRow();
    } else if (shape.kind == Kind.BOOLEAN) {
      in.skipWord(first == 't' ? "true" : "false");
      ((LongBuilder) into).append(first == 't' ? 1 : 0);
    } else {
      readNumber(shape.kind, into);
    }
  }

  private void readText(Kind kind, VectorBuilder into) {
    if (kind == Kind.STRING) {
      ((BytesBuilder) into).append(in.text, in.textStart, in.textLength);
      return;
    }
    require(kind == Kind.TIMESTAMP || kind == Kind.DATE);
    long time =
        kind == Kind.DATE
            ? Timestamps.parseDate(in.text, in.textStart, in.textLength)
            : Timestamps.parse(in.text, in.textStart, in.textLength, ZoneOffset.UTC);
    require(time != Timestamps.INVALID);
    ((LongBuilder) into).append(time);
  }

  private void readNumber(Kind kind, VectorBuilder into) {
    int start = in.position;
    in.scanNumber();
    // Dialects differ on NaN and on the sign of zero.
    require(in.bytes[in.position - 1] <= '9' && !(in.negative && in.digits == 0));
    long whole = in.negative ? -in.digits : in.digits;
    if (kind == Kind.WHOLE) {
      require(in.simple && in.scale == 0 && Values.fits(into.type(), whole));
      ((LongBuilder) into).append(whole);
    } else if (kind == Kind.DOUBLE) {
      double size = in.simple ? Numbers.toDouble(in.digits, -in.scale) : Double.NaN;
      ((DoubleBuilder) into)
          .append(
              Double.isNaN(size)
                  ? Numbers.parseDouble(in.bytes, start, in.position - start)
                  : in.negative ? -size : size);
    } else {
      require(kind == Kind.DECIMAL && in.simple);
      DecimalType type = (DecimalType) into.type();
      BigDecimal exact = BigDecimal.valueOf(whole, in.scale);
      require(
          in.scale <= type.scale() && exact.setScale(type.scale()).precision() <= type.precision());
      into.appendValue(exact);
    }
  }

  private void readStruct(Shape shape, StructBuilder struct) {
    int filled = 0;
    for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
      in.scanName();
      int hash = KeyHash.of(in.text, in.textStart, in.textLength);
      int field = shape.names.find(in.text, in.textStart, in.textLength, hash);
      if (field < 0) {
        in.skipValue(shape.depth + 1);
      } else {
        require(struct.field(field).size() == struct.size());
        read(shape.children[field], struct.field(field));
        filled++;
      }
    }
    for (int field = 0; filled < shape.children.length; field++) {
      if (struct.field(field).size() == struct.size()) {
        struct.field(field).appendNull();
        filled++;
      }
    }
    struct.endRow();
  }

  private void readMap(Shape shape, MapBuilder map) {
    for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
      in.scanName();
      readText(shape.children[0].kind, map.keys());
      read(shape.children[1], map.values());
    }
    map.endRow();
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new BadJson("it is not exact");
    }
  }
}
