package dev.segue.formats.parquet.write;

import dev.segue.formats.parquet.BitPacking;
import dev.segue.formats.parquet.ParquetEncoding;
import dev.segue.formats.parquet.write.StridedSnappy.Stride;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column of one row group. It starts with a dictionary, and gives that up as soon as it
 * grows large or nearly every value is new. Each write is of whole rows, so pages are too.
 */
final class ChunkWriter {
  private static final int PAGE_BYTES = 128 << 10;
  private static final int PAGE_ENTRIES = 30_000;
  private static final int LARGEST_DICTIONARY_BYTES = 1 << 20;
  private static final int VALUES_TO_JUDGE_DICTIONARY = 2048;

  private final StoredSchema.Column column;
  private final PageFramer framer;
  private final ChunkBounds bounds;
  private final ValueEncoder direct;
  private final RunEncoder repetitions = new RunEncoder();
  private final RunEncoder definitions = new RunEncoder();
  private final RunEncoder ids = new RunEncoder();
  private final Deque<PageFramer.Page> pages = new ArrayDeque<>();
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);

  /** Null once it is given up. */
  private @Nullable ChunkDictionary dictionary;

  private int[] batchIds = {};
  private long dictionaryPageBytes;
  private long storedBytes;
  private long entryCount;
  private long valueCount;
  private int valuesInPage;

  ChunkWriter(StoredSchema.Column column, ParquetEncoding encoding, PageFramer framer) {
    this.column = column;
    this.framer = framer;
    bounds = ChunkBounds.of(column);
    direct = ValueEncoder.of(column, encoding);
    dictionary = ChunkDictionary.of(column);
  }

  /** Writes rows of a top-level column. */
  void writeWithoutNulls(Vector values) throws IOException {
    definitions.addRepeated(column.place().definition(), values.size());
    writeValues(values);
  }

  /** Writes entries, of which those that are fully defined have the given values. */
  void write(int[] repetitionLevels, int[] definitionLevels, Vector values) throws IOException {
    if (column.place().repetition() > 0) {
      repetitions.add(repetitionLevels, repetitionLevels.length);
    }
    definitions.add(definitionLevels, definitionLevels.length);
    writeValues(values);
  }

  long bufferedBytes() {
    return storedBytes
        + direct.bufferedBytes()
        + (long) Integer.BYTES * ids.size()
        + (dictionary == null ? 0 : dictionary.bytes());
  }

  /** Writes the chunk, which starts at the given position of the file, and describes it. */
  ColumnMetaData finish(OutputStream out, long position) throws IOException {
    if (dictionary != null && pages.isEmpty() && dictionary.isMostlyDistinct(valueCount)) {
      giveUp(dictionary);
    }
    if (definitions.size() > 0) {
      endPage();
    }
    if (dictionary != null) {
      endDictionary(dictionary);
    }
    long uncompressedBytes = 0;
    for (PageFramer.Page page : pages) {
      out.write(page.header());
      out.write(page.body());
      uncompressedBytes += page.uncompressedBytes();
    }
    Statistics statistics = new Statistics().setNull_count(entryCount - valueCount);
    if (valueCount > 0) {
      bounds.describe(statistics);
    }
    ColumnMetaData metadata =
        new ColumnMetaData(
                column.physical(),
                List.copyOf(encodings),
                column.path(),
                framer.codec(),
                entryCount,
                uncompressedBytes,
                storedBytes,
                position + dictionaryPageBytes)
            .setStatistics(statistics);
    return dictionaryPageBytes > 0 ? metadata.setDictionary_page_offset(position) : metadata;
  }

  private void writeValues(Vector values) throws IOException {
    valueCount += values.size();
    valuesInPage += values.size();
    if (values.size() > 0) {
      if (dictionary == null) {
        writeDirect(values);
      } else {
        writeIds(dictionary, values);
      }
    }
    if (definitions.size() >= PAGE_ENTRIES || direct.bufferedBytes() >= PAGE_BYTES) {
      endPage();
    }
  }

  private void writeDirect(Vector values) {
    bounds.add(values);
    direct.add(values);
  }

  private void writeIds(ChunkDictionary current, Vector values) throws IOException {
    if (batchIds.length < values.size()) {
      batchIds = new int[values.size()];
    }
    current.lookUp(values, batchIds);
    ids.add(batchIds, values.size());
    boolean isFull = current.bytes() > LARGEST_DICTIONARY_BYTES;
    if (current.isMostlyDistinct(valueCount)
        && (isFull || valueCount >= VALUES_TO_JUDGE_DICTIONARY)) {
      giveUp(current);
    } else if (isFull) {
      // End the page first: its buffered rows might be huge if they were written without the
      // dictionary.
      endPage();
      giveUp(current);
    }
  }

  private void giveUp(ChunkDictionary current) throws IOException {
    int[] buffered = ids.take();
    if (buffered.length > 0) {
      writeDirect(current.entries().select(buffered, buffered.length));
    }
    endDictionary(current);
  }

  /** Puts the dictionary before the data pages, if any of them refers to it. */
  private void endDictionary(ChunkDictionary current) throws IOException {
    dictionary = null;
    if (!encodings.contains(Encoding.RLE_DICTIONARY)) {
      return;
    }
    Vector entries = current.entries();
    bounds.add(entries);
    PlainEncoder.write(column.physical(), entries, framer.startPage());
    framer.forgetTrials();
    PageFramer.Page page =
        framer.finishPage(
            new PageHeader()
                .setType(PageType.DICTIONARY_PAGE)
                .setDictionary_page_header(
                    new DictionaryPageHeader(entries.size(), Encoding.PLAIN)),
            Stride.NONE);
    framer.forgetTrials();
    encodings.add(Encoding.PLAIN);
    pages.addFirst(page);
    dictionaryPageBytes = page.storedBytes();
    storedBytes += dictionaryPageBytes;
  }

  private void endPage() throws IOException {
    int entries = definitions.size();
    ByteWriter body = framer.startPage();
    if (column.place().repetition() > 0) {
      writeLevels(repetitions, column.place().repetition(), body);
    }
    writeLevels(definitions, column.place().definition(), body);
    Encoding encoding = Encoding.PLAIN;
    Stride stride = Stride.NONE;
    if (valuesInPage > 0 && dictionary != null) {
      encoding = Encoding.RLE_DICTIONARY;
      int width = Math.max(1, BitPacking.width(dictionary.size() - 1L));
      body.writeByte(width);
      ids.writeTo(body, width);
    } else if (valuesInPage > 0) {
      encoding = direct.encoding();
      int start = body.size();
      direct.writeTo(body);
      stride =
          Stride.of(start, body.size() - start, valuesInPage, column.physical() == Type.BYTE_ARRAY);
    }
    PageFramer.Page page =
        framer.finishPage(
            new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(
                    new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE)),
            stride);
    encodings.add(encoding);
    pages.add(page);
    storedBytes += page.storedBytes();
    entryCount += entries;
    valuesInPage = 0;
  }

  private static void writeLevels(RunEncoder levels, int most, ByteWriter body) {
    int lengthPosition = body.size();
    body.writeInt(0);
    levels.writeTo(body, BitPacking.width(most));
    LittleEndian.writeInt(
        body.array(), lengthPosition, body.size() - lengthPosition - Integer.BYTES);
  }
}
