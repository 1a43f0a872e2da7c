package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.Thrift;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** Walks the pages of one column chunk. After each header, read or skip its body. */
final class PageReader {
  private static final int LEAST_READ = 1 << 8;
  private static final int MOST_READ_AHEAD = 1 << 15;

  /** Most writers end a page at 1 MiB, but some only at the end of its row group. */
  private static final int LARGE_PAGE_BYTES = 4 << 20;

  private final CompressionCodec codec;
  private final Input in;
  private final long end;
  private byte[] stored = {};
  private byte[] expanded = {};

  /** Whether a body must outlive the next read, as it must if vectors point into it. */
  enum Lifetime {
    KEPT,
    PASSING
  }

  /** Old writers understate a chunk's size, so only the start of the footer bounds it. */
  PageReader(InputFile file, ColumnMetaData chunk, long footerStart) {
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    long start = dictionary > 0 && (dictionary < data || data <= 0) ? dictionary : data;
    FileChecks.require(
        start >= Integer.BYTES && start <= footerStart, "a column starts outside it");
    codec = chunk.getCodec();
    end = footerStart;
    in =
        new Input(
            file,
            start,
            (int)
                Math.max(LEAST_READ, Math.min(MOST_READ_AHEAD, chunk.getTotal_compressed_size())));
  }

  PageHeader nextHeader() throws IOException {
    FileChecks.require(in.position < end, "a column ends before its rows do");
    PageHeader header = Thrift.read(new PageHeader(), in, end - in.position, "a page header");
    int length = header.getCompressed_page_size();
    FileChecks.require(
        length >= 0 && length <= end - in.position, "a page's length does not fit in it");
    return header;
  }

  void skipBody(PageHeader header) throws IOException {
    in.pass(header.getCompressed_page_size());
  }

  /** The page's bytes, verified and expanded. */
  PageBytes readBody(PageHeader header, Lifetime lifetime) throws IOException {
    int length = header.getCompressed_page_size();
    int size = header.getUncompressed_page_size();
    long levels = 0;
    boolean compressed = codec != CompressionCodec.UNCOMPRESSED;
    if (header.getType() == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 page = header.getData_page_header_v2();
      levels =
          Integer.toUnsignedLong(page.getRepetition_levels_byte_length())
              + Integer.toUnsignedLong(page.getDefinition_levels_byte_length());
      compressed &= !page.isSetIs_compressed() || page.isIs_compressed();
    }
    FileChecks.require(levels <= length && levels <= size, "a page is shorter than its levels");
    FileChecks.require(
        !compressed || size <= PageDecompressor.mostBytes(codec, length),
        "a page states an impossible size");
    if (size > LARGE_PAGE_BYTES && levels < size && LargePage.canExpand(codec)) {
      return streamBody(header, compressed ? codec : CompressionCodec.UNCOMPRESSED, (int) levels);
    }
    if (!compressed || levels == size) {
      return new PageBytes(
          readStored(header, target(length, lifetime)), 0, compressed ? size : length);
    }

    stored = readStored(header, withRoom(stored, length));
    byte[] body = target(size, lifetime);
    int offset = (int) levels;
    System.arraycopy(stored, 0, body, 0, offset);
    PageDecompressor.expand(codec, stored, length - offset, body, size - offset, offset);
    return new PageBytes(body, 0, size);
  }

  private PageBytes streamBody(PageHeader header, CompressionCodec pageCodec, int levels)
      throws IOException {
    LargePage page = new LargePage(in.file, pageCodec, in.position, header, levels);
    FileChecks.require(
        !header.isSetCrc() || page.checksum() == header.getCrc(),
        "a page does not match its checksum");
    skipBody(header);
    return new PageBytes(page);
  }

  private byte[] readStored(PageHeader header, byte[] target) throws IOException {
    int length = header.getCompressed_page_size();
    in.fill(target, length);
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(target, 0, length);
      FileChecks.require(
          (int) checksum.getValue() == header.getCrc(), "a page does not match its checksum");
    }
    return target;
  }

  private byte[] target(int size, Lifetime lifetime) {
    if (lifetime == Lifetime.KEPT) {
      return allocate(size);
    }
    expanded = withRoom(expanded, size);
    return expanded;
  }

  private static byte[] withRoom(byte[] buffer, int size) {
    return buffer.length - PageBytes.SLACK >= size ? buffer : allocate(size);
  }

  private static byte[] allocate(int size) {
    return new byte[FileChecks.affordable(size, "a page") + PageBytes.SLACK];
  }

  /** Reads a little ahead for headers and small pages, and large bodies directly. */
  private static final class Input extends InputStream {
    private final InputFile file;
    private final byte[] window;
    private long windowStart;
    private long windowEnd;
    private long position;

    Input(InputFile file, long position, int windowBytes) {
      this.file = file;
      this.position = position;
      this.window = new byte[windowBytes];
    }

    @Override
    public int read() throws IOException {
      return available() > 0 || slide() ? window[(int) (position++ - windowStart)] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) throws IOException {
      if (available() == 0 && !slide()) {
        return -1;
      }
      int count = Math.min(wanted, available());
      System.arraycopy(window, (int) (position - windowStart), target, offset, count);
      position += count;
      return count;
    }

    @Override
    public int available() {
      return (int) Math.max(0, windowEnd - position);
    }

    void fill(byte[] target, int length) throws IOException {
      int buffered = available() > 0 ? read(target, 0, length) : 0;
      if (buffered < length) {
        file.readFully(position, target, buffered, length - buffered);
        position += length - buffered;
      }
    }

    void pass(int count) {
      position += count;
    }

    private boolean slide() throws IOException {
      int count = (int) Math.min(window.length, file.length() - position);
      file.readFully(position, window, 0, count);
      windowStart = position;
      windowEnd = position + count;
      return count > 0;
    }
  }
}
