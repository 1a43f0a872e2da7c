package dev.segue.formats.json;

import dev.segue.formats.text.Losses;
import dev.segue.formats.text.TextColumn;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.formats.time.TimeParser;
import dev.segue.spi.text.Numbers;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.BytesBuilder;
import dev.segue.spi.vector.DoubleBuilder;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.MapBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.Values;
import dev.segue.spi.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads one value at a time into a builder. It is one class with a switch, so that the hot loop
 * makes no virtual call.
 */
final class JsonValueReader {
  private enum Kind {
    STRING,
    WHOLE,
    DOUBLE,
    BOOLEAN,
    TIMESTAMP,
    DATE,
    OTHER
  }

  /** Reads the inside of an object or array. */
  @FunctionalInterface
  private interface Contents {
    void read(JsonScanner in);
  }

  final VectorBuilder builder;

  private final Kind kind;
  private final boolean isExact;
  private final SchemaPath nesting;
  private final TextColumn column;
  private final @Nullable Contents contents;
  private final char opening;

  /** The length of the last string that had to be scanned. */
  private int lastLength;

  JsonValueReader(VectorBuilder builder, SchemaPath nesting) {
    this.builder = builder;
    this.nesting = nesting;
    kind = kindOf(builder.type());
    isExact = nesting.isExact();
    column = new TextColumn(nesting.path(), builder, nesting.times(), nesting.origin());
    contents = contentsOf(builder, nesting);
    opening = builder instanceof ArrayBuilder ? '[' : '{';
  }

  private static Kind kindOf(DataType type) {
    if (!(type instanceof Primitive primitive)) {
      return Kind.OTHER;
    }
    return switch (primitive) {
      case STRING -> Kind.STRING;
      case TINYINT, SMALLINT, INT, BIGINT -> Kind.WHOLE;
      case DOUBLE -> Kind.DOUBLE;
      case BOOLEAN -> Kind.BOOLEAN;
      case TIMESTAMP -> Kind.TIMESTAMP;
      case DATE -> Kind.DATE;
      default -> Kind.OTHER;
    };
  }

  private static @Nullable Contents contentsOf(VectorBuilder builder, SchemaPath nesting) {
    if (builder instanceof StructBuilder struct) {
      ObjectReader fields = new ObjectReader((StructType) struct.type(), struct::field, nesting);
      return in -> {
        fields.read(in, struct.size());
        struct.endRow();
      };
    } else if (builder instanceof ArrayBuilder array) {
      JsonValueReader elements = new JsonValueReader(array.elements(), nesting.element());
      return in -> {
        for (boolean more = in.enter(']'); more; more = in.proceed(']')) {
          elements.read(in);
        }
        array.endRow();
      };
    } else if (builder instanceof MapBuilder map) {
      JsonValueReader keys = new JsonValueReader(map.keys(), nesting.element());
      JsonValueReader values = new JsonValueReader(map.values(), nesting.element());
      return in -> {
        for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
          in.scanName();
          keys.appendText(in.text, in.textStart, in.textLength);
          values.read(in);
        }
        map.endRow();
      };
    }
    return null;
  }

  void read(JsonScanner in) {
    int first = in.peek();
    if (first == '"') {
      readString(in);
    } else if ((first >= '0' && first <= '9') || first == '-') {
      readNumber(in);
    } else if (first == 'n') {
      in.skipWord("null");
      builder.appendNull();
    } else if (contents != null && first == opening) {
      contents.read(in);
    } else if (kind == Kind.BOOLEAN && (first == 't' || first == 'f')) {
      in.skipWord(first == 't' ? "true" : "false");
      ((LongBuilder) builder).append(first == 't' ? 1 : 0);
    } else {
      readSpelling(in);
    }
  }

  private void readString(JsonScanner in) {
    boolean isRead =
        kind == Kind.STRING
            ? in.appendString((BytesBuilder) builder)
            : kind == Kind.TIMESTAMP && appendTimestampOfLastLength(in);
    if (!isRead) {
      in.scanString();
      lastLength = in.textLength;
      appendText(in.text, in.textStart, in.textLength);
    }
  }

  /** Parsing checks every byte, so a right guess at the length spares the search for the quote. */
  private boolean appendTimestampOfLastLength(JsonScanner in) {
    int start = in.position + 1;
    if (lastLength >= in.end - start || in.bytes[start + lastLength] != '"') {
      return false;
    }
    long micros = nesting.times().commonTimestamp(in.bytes, start, lastLength);
    if (micros == Timestamps.INVALID) {
      return false;
    }
    ((LongBuilder) builder).append(micros);
    in.position = start + lastLength + 1;
    return true;
  }

  private void appendText(byte[] bytes, int start, int length) {
    if (kind == Kind.STRING) {
      ((BytesBuilder) builder).append(bytes, start, length);
    } else if (isExact) {
      appendExactTime(bytes, start, length);
    } else if (!column.append(bytes, start, length)) {
      throw new BadJson(column.misfit(bytes, start, length));
    }
  }

  private void appendExactTime(byte[] bytes, int start, int length) {
    TimeParser times = nesting.times();
    long time = Timestamps.INVALID;
    if (kind == Kind.TIMESTAMP) {
      time =
          times.formats().timestampFormat() == null
              ? Timestamps.parse(bytes, start, length, times.formats().timeZone())
              : times.timestamp(bytes, start, length);
    } else if (kind == Kind.DATE) {
      time =
          times.formats().dateFormat() == null
              ? Timestamps.parseDate(bytes, start, length)
              : times.date(bytes, start, length);
    }
    if (time == Timestamps.INVALID) {
      throw inexact();
    }
    ((LongBuilder) builder).append(time);
  }

  private void readNumber(JsonScanner in) {
    int start = in.position;
    in.scanNumber();
    if (kind == Kind.WHOLE && in.simple && in.scale == 0) {
      long value = in.negative ? -in.digits : in.digits;
      if (Values.fits(builder.type(), value)) {
        ((LongBuilder) builder).append(value);
        return;
      }
    } else if (kind == Kind.DOUBLE && in.simple && !(in.negative && in.digits == 0)) {
      double value = Numbers.toDouble(in.digits, -in.scale);
      if (!Double.isNaN(value)
          && (Losses.isOrdinary(value, in.digits) || nesting.origin() != TypeOrigin.INFERRED)) {
        ((DoubleBuilder) builder).append(in.negative ? -value : value);
        return;
      }
    }
    if (isExact) {
      appendExactNumber(in, start, in.position - start);
    } else {
      appendOtherNumber(in, start, in.position - start);
    }
  }

  /** Dialects differ on infinity, and on the sign of zero. */
  private void appendExactNumber(JsonScanner in, int start, int length) {
    boolean hasFraction = builder.type().isFloating() || builder.type() instanceof DecimalType;
    boolean isDoubtful = in.bytes[in.position - 1] > '9' || (in.negative && in.digits == 0);
    if (!hasFraction || isDoubtful || !column.append(in.bytes, start, length)) {
      throw inexact();
    }
  }

  private void appendOtherNumber(JsonScanner in, int start, int length) {
    TimeFormats formats = nesting.times().formats();
    if (kind == Kind.TIMESTAMP) {
      if (formats.timestampFormat() == null || !column.append(in.bytes, start, length)) {
        appendEpoch(in, start, length);
      }
    } else if ((kind == Kind.DATE && formats.dateFormat() == null)
        || (builder.type() == Primitive.TIMESTAMP_NTZ && formats.timestampFormat() == null)
        || builder.type() == Primitive.BINARY) {
      throw new BadJson(column.misfit(in.bytes, start, length));
    } else {
      appendText(in.bytes, start, length);
    }
  }

  private void appendEpoch(JsonScanner in, int start, int length) {
    long micros =
        in.simple && in.scale == 0
            ? nesting.times().epoch(in.negative ? -in.digits : in.digits)
            : nesting.times().epoch(in.bytes, start, length);
    if (micros == Timestamps.INVALID) {
      throw new BadJson(column.misfit(in.bytes, start, length));
    }
    ((LongBuilder) builder).append(micros);
  }

  /** A word, or an object or array where none is expected: a string column keeps its text. */
  private void readSpelling(JsonScanner in) {
    if (isExact) {
      throw inexact();
    }
    int start = in.position;
    in.skipValue(nesting.depth());
    in.keepValidText(start, in.position);
    if (builder.type() == Primitive.BINARY) {
      throw new BadJson(column.misfit(in.text, in.textStart, in.textLength));
    }
    appendText(in.text, in.textStart, in.textLength);
  }

  private static BadJson inexact() {
    return new BadJson("the value is of another kind than its type.");
  }
}
