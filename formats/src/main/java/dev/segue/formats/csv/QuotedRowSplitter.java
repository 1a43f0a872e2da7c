package dev.segue.formats.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.segue.spi.bytes.ByteWriter;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;

/**
 * Splits well-formed rows into fields with FastCSV. One parser serves a whole file, and is fed a
 * row at a time with each byte as a character, so nothing is decoded and no object is made.
 */
final class QuotedRowSplitter {
  private final Feed feed = new Feed();
  private final Iterator<CsvRow> parser;

  QuotedRowSplitter(byte[] separator, CsvRow target) {
    parser =
        CsvReader.builder()
            .fieldSeparator(new String(separator, StandardCharsets.ISO_8859_1))
            .trimWhitespacesAroundQuotes(true)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(Integer.MAX_VALUE / 2)
            .build(new Fields(target), feed)
            .iterator();
  }

  /** Fills the target with the fields of a row, which has no line break after it. */
  void split(byte[] bytes, int start, int end) {
    feed.bytes = bytes;
    feed.position = start;
    feed.end = end;
    parser.next();
  }

  /** Serves a row, and then line breaks, since the parser would not go on after an end of input. */
  private static final class Feed extends Reader {
    private byte[] bytes = {};
    private int position;
    private int end;

    @Override
    public int read(char[] target, int offset, int wanted) {
      if (position == end) {
        target[offset] = '\n';
        return 1;
      }
      int count = Math.min(wanted, end - position);
      for (int i = 0; i < count; i++) {
        target[offset + i] = (char) (bytes[position + i] & 0xff);
      }
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }

  private static final class Fields extends CsvCallbackHandler<CsvRow> {
    private final ByteWriter text = new ByteWriter(256);
    private final CsvRow row;

    Fields(CsvRow row) {
      this.row = row;
    }

    @Override
    protected void beginRecord(long line) {
      text.resize(0);
      row.clear();
    }

    @Override
    protected void addField(char[] characters, int offset, int length, boolean quoted) {
      int start = text.size();
      byte[] target = text.reserve(length);
      for (int i = 0; i < length; i++) {
        target[start + i] = (byte) characters[offset + i];
      }
      text.resize(start + length);
      row.add(start, start + length);
      if (quoted) {
        row.markLastQuoted();
      }
    }

    @Override
    protected void setComment(char[] characters, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    protected RecordType getRecordType() {
      return row.size() == 0 ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return row.size();
    }

    @Override
    protected CsvRow buildRecord() {
      row.pointInto(text.array());
      return row;
    }
  }
}
