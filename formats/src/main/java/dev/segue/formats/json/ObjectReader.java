package dev.segue.formats.json;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects into one builder a field. Records of one source nearly always list their keys in
 * one order, so each key remembers the {@link KeyGap} that follows it. Where the order varies, the
 * gap is looked up in {@link KeyGaps}.
 */
final class ObjectReader {
  private final StructType type;
  private final SchemaPath nesting;
  private final @Nullable JsonValueReader[] readers;
  private final VectorBuilder[] builders;
  private final KeyCache keys;
  private final KeyGaps gaps = new KeyGaps();
  private final JsonKey opening = new JsonKey(new byte[0], null, false, false);

  /** A field without a builder is skipped. */
  ObjectReader(
      StructType type, IntFunction<@Nullable VectorBuilder> builderOf, SchemaPath nesting) {
    this.type = type;
    this.nesting = nesting;
    readers = new JsonValueReader[type.size()];
    keys = new KeyCache(type.size());
    List<VectorBuilder> used = new ArrayList<>();
    for (int field = 0; field < readers.length; field++) {
      VectorBuilder builder = builderOf.apply(field);
      if (builder != null) {
        readers[field] = new JsonValueReader(builder, nesting.field(type.name(field)));
        used.add(builder);
      }
    }
    builders = used.toArray(new VectorBuilder[0]);
  }

  /**
   * Reads the object that opens at the scanner's position as the given row.
   *
   * @return whether it has any of the type's fields
   */
  boolean read(JsonScanner in, int row) {
    int filled = 0;
    boolean skippedKnown = false;
    JsonKey key = opening;
    while (true) {
      KeyGap gap = key.usualGap;
      key = gap != null && gap.pass(in) ? gap.key : findKeyAfter(key, in);
      if (key == null) {
        break;
      }
      JsonValueReader reader = key.reader;
      if (reader == null) {
        skippedKnown |= key.known;
        skipValue(in);
      } else if (reader.builder.size() == row) {
        reader.read(in);
        filled++;
      } else {
        readRepeated(key, reader, in, row);
      }
    }
    if (filled < builders.length) {
      fillWithNulls(row);
    }
    return filled > 0 || skippedKnown;
  }

  /** The reader of a field that has a builder. */
  JsonValueReader readerOf(int field) {
    return requireNonNull(readers[field]);
  }

  /** Passes the next key and its colon, or else the object's end, for which it returns null. */
  private @Nullable JsonKey findKeyAfter(JsonKey previous, JsonScanner in) {
    if (in.position < in.end && in.bytes[in.position] == '}') {
      in.position++;
      return null;
    }
    KeyGap gap = gaps.pass(in, previous == opening);
    if (gap == null) {
      return scanKeyAfter(previous, in);
    }
    previous.wasFollowedBy(gap);
    return gap.key;
  }

  /** As {@link #findKeyAfter}, a token at a time. */
  private @Nullable JsonKey scanKeyAfter(JsonKey previous, JsonScanner in) {
    int gapStart = in.position;
    if (!(previous == opening ? in.enter('}') : in.proceed('}'))) {
      return null;
    }
    in.requireName();
    int start = in.position;
    in.scanString();
    int end = in.position;
    in.skipColon();
    JsonKey key = keys.find(in.bytes, start, end);
    if (key == null) {
      key = resolve(in.textAsString(), Arrays.copyOfRange(in.bytes, start, end));
      if (!keys.add(key, in.bytes, start, end)) {
        return key;
      }
    }
    if (previous.learnsAfterMiss()) {
      previous.usualGap = gaps.add(key, in, gapStart, previous == opening);
    }
    return key;
  }

  private JsonKey resolve(String name, byte[] token) {
    int field = nesting.isExact() ? type.names().lastIndexOf(name) : type.find(name);
    if (field < 0) {
      nesting.unknown().add(nesting.field(name).path());
      return new JsonKey(token, null, false, false);
    }
    return new JsonKey(token, readers[field], true, type.name(field).equals(name));
  }

  private void readRepeated(JsonKey key, JsonValueReader reader, JsonScanner in, int row) {
    if (key.exact) {
      reader.builder.truncate(row);
      reader.read(in);
    } else {
      skipValue(in);
    }
  }

  /** An exact reader declines text that is not valid even where it does not use it. */
  private void skipValue(JsonScanner in) {
    if (nesting.isExact()) {
      in.skipValidValue(nesting.depth() + 1);
    } else {
      in.skipValue(nesting.depth() + 1);
    }
  }

  private void fillWithNulls(int row) {
    for (VectorBuilder builder : builders) {
      if (builder.size() == row) {
        builder.appendNull();
      }
    }
  }
}
