package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Chooses the decoder for a page's encoding. */
final class ValueDecoders {
  private ValueDecoders() {}

  /** A decoder that gives values of the column's type. */
  static ValueDecoder of(
      SchemaNode.Leaf leaf, Encoding encoding, PageBytes in, @Nullable Vector dictionary) {
    if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      if (dictionary == null) {
        throw FileChecks.damaged("a column lacks its dictionary");
      }
      RunDecoder ids = new RunDecoder(in, in.readByte());
      return count -> dictionary.select(readRuns(ids, count, dictionary.size() - 1), count);
    }
    ValueDecoder stored = stored(leaf, encoding, in);
    return count -> leaf.interpret(stored.read(count));
  }

  private static ValueDecoder stored(SchemaNode.Leaf leaf, Encoding encoding, PageBytes in) {
    Type physical = leaf.physical();
    if (encoding == Encoding.PLAIN) {
      return new PlainDecoder(leaf, in);
    } else if (encoding == Encoding.RLE && physical == Type.BOOLEAN) {
      return booleanRuns(leaf, in);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (physical == Type.INT32 || physical == Type.INT64)) {
      return deltas(leaf, in);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && physical == Type.BYTE_ARRAY) {
      return deltaLengths(leaf, in);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY)) {
      return new PrefixDecoder(leaf, in);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && leaf.width() > 0) {
      return new PlainDecoder(leaf, joinStreams(in, leaf.width()));
    }
    throw FileChecks.damaged("the encoding " + encoding + " cannot hold " + physical + " values");
  }

  private static int[] readRuns(RunDecoder runs, int count, int most) {
    int[] values = new int[count];
    runs.read(values, 0, count, most);
    return values;
  }

  private static ValueDecoder booleanRuns(SchemaNode.Leaf leaf, PageBytes in) {
    RunDecoder runs = new RunDecoder(in.slice(in.readInt()), 1);
    Vector truths = new LongVector(leaf.type(), 2, new long[] {0, 1}, null);
    return count -> truths.select(readRuns(runs, count, 1), count);
  }

  private static ValueDecoder deltas(SchemaNode.Leaf leaf, PageBytes in) {
    DeltaDecoder deltas = new DeltaDecoder(in);
    return count -> {
      long[] values = deltas.read(count);
      if (leaf.physical() == Type.INT32) {
        for (int i = 0; i < count; i++) {
          values[i] = (int) values[i];
        }
      }
      return new LongVector(leaf.type(), count, values, null);
    };
  }

  static ValueDecoder deltaLengths(SchemaNode.Leaf leaf, PageBytes in) {
    DeltaDecoder deltas = DeltaDecoder.splitOff(in);
    return count -> {
      long[] decoded = deltas.read(count);
      int[] starts = new int[count];
      int[] lengths = new int[count];
      long bytes = 0;
      for (int i = 0; i < count; i++) {
        lengths[i] = (int) decoded[i];
        bytes += lengths[i];
      }
      in.peek(bytes);
      for (int i = 0; i < count; i++) {
        starts[i] = in.take(lengths[i]);
      }
      return new BytesVector(
          leaf.type(), count, new Slices(in.array(), starts, lengths, count), null, null);
    };
  }

  /** Puts the bytes of each value, which lie in one stream a byte, side by side again. */
  private static PageBytes joinStreams(PageBytes in, int width) {
    int size = in.remaining();
    FileChecks.require(size > 0 && size % width == 0, "a page's byte streams differ in length");
    int position = in.take(size);
    byte[] split = in.array();
    byte[] joined = new byte[size + PageBytes.SLACK];
    for (int stream = 0; stream < width; stream++) {
      for (int target = stream; target < size; target += width) {
        joined[target] = split[position++];
      }
    }
    return new PageBytes(joined, 0, size);
  }
}
