package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.formats.Cursor;
import dev.segue.formats.compression.Codec;
import dev.segue.formats.compression.FileDecompressor;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Limits;
import dev.segue.storage.InputFile;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A window that moves over a file's text, decompressed and in UTF-8. It counts lines and records,
 * and grows only as far as one record needs. The text of a file that may grow ends with its last
 * line end.
 */
public final class TextInput implements Closeable {
  /** How much of a file's start decides its layout. */
  public static final int HEAD_BYTES = 256 << 10;

  /** What a bad record's message says when {@link #fill} can hold no more of it. */
  public static final String RECORD_LIMIT =
      "the limit for a text record, " + (Limits.TEXT_RECORD_BYTES >> 20) + " MiB";

  private static final int LARGEST_WINDOW = Limits.TEXT_RECORD_BYTES + 1;
  private static final int LARGEST_EXCERPT = 1 << 16;

  private final @Nullable InputFile file;
  private final CRC32C checksum = new CRC32C();
  private InputStream stream = InputStream.nullInputStream();
  private @Nullable FileDecompressor decompressor;

  private boolean mayGrow;
  private boolean holdingBack;
  private boolean transcoded;
  private boolean isSkimmed;
  private byte[] bytes;
  private int position;
  private int limit;
  private boolean exhausted;
  private long windowOffset;
  private long line = 1;
  private boolean afterCarriageReturn;
  private long records;
  private long cursorOffset;
  private long cursorLine = 1;
  private long fingerprint;

  /** In place of the fingerprint, where it reads stretches and cannot number their records. */
  private @Nullable ByteWriter checksums;

  private TextInput(@Nullable InputFile file, byte[] bytes) {
    this.file = file;
    this.bytes = bytes;
  }

  /**
   * Opens a file at its start, with its head in the window. The input owns the file, and closes it
   * if opening fails.
   *
   * @param encoding null for UTF-8; a byte-order mark overrides it
   */
  public static TextInput open(InputFile file, String name, @Nullable Charset encoding)
      throws IOException {
    TextInput input = new TextInput(file, new byte[(int) Math.min(HEAD_BYTES, file.length() + 1)]);
    try {
      input.start(file, name, encoding);
      return input;
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  /**
   * An input of its own over the window up to an index, for looking ahead. It is valid until this
   * one is next filled.
   */
  public TextInput preview(int end) {
    TextInput preview = new TextInput(null, bytes);
    preview.position = position;
    preview.limit = end;
    preview.exhausted = true;

    preview.windowOffset = windowOffset;
    preview.line = line;
    preview.afterCarriageReturn = afterCarriageReturn;
    return preview;
  }

  public static boolean isLineBreak(int character) {
    return character == '\n' || character == '\r';
  }

  /** An input for {@link #moveTo}. */
  static TextInput forStretches() {
    TextInput input = new TextInput(null, new byte[0]);
    input.checksums = new ByteWriter(0);
    return input;
  }

  /** Makes a stretch its window, with the line break after it. The text goes on, out of reach. */
  void moveTo(Stretch stretch) {
    bytes = stretch.bytes();
    position = 0;
    limit = stretch.length() + 1;
    windowOffset = stretch.offset();
    standAt(new Cursor(0, stretch.offset(), 1));
  }

  /** Those of the records since the last call, if it reads stretches. */
  ByteWriter takeChecksums() {
    ByteWriter taken = requireNonNull(checksums);
    checksums = new ByteWriter(taken.size());
    return taken;
  }

  /** Lets the text after the window be read ahead. */
  ReadAhead readAhead(int grid) {
    ReadAhead ahead = new ReadAhead(stream, windowOffset + limit, grid);
    stream = ahead;
    return ahead;
  }

  /** Takes the records of a piece that starts at the first unread byte. */
  void take(Stretch.Piece piece) throws IOException {
    Cursor end =
        new Cursor(
            records + piece.records(),
            piece.to().offset(),
            line + piece.to().line() - piece.from().line());
    for (ByteReader each = piece.checksums().reader(); each.hasMore(); ) {
      records++;
      addToFingerprint(each.readInt());
    }
    readOnTo(end);
  }

  private void start(InputFile opened, String name, @Nullable Charset encoding) throws IOException {
    readHead(opened.streamFrom(0));
    Codec codec = Codec.of(name, bytes, limit);
    if (codec != null) {
      decompressor = new FileDecompressor(opened, name, codec);
      readHead(decompressor);
    }
    Charset charset = TextEncoding.of(bytes, 0, limit, encoding);
    BinaryFiles.refuse(name, bytes, limit, charset != null);
    if (charset != null && !charset.equals(UTF_8)) {
      transcoded = true;
      readHead(
          new Transcoder(
              new SequenceInputStream(
                  new ByteArrayInputStream(Arrays.copyOf(bytes, limit)), stream),
              charset));
    }
    position = Utf8.hasByteOrderMark(bytes, 0, limit) ? 3 : 0;
    mayGrow = opened.mayGrow();
    holdBackOpenLine();
  }

  private void holdBackOpenLine() {
    if (endsForNow()) {
      holdingBack = decompressor != null && decompressor.isCutShort();
      while (limit > position && bytes[limit - 1] != '\n' && bytes[limit - 1] != '\r') {
        limit--;
        holdingBack = true;
      }
    }
  }

  /** Whether the window reaches the end of a file that may grow. */
  public boolean endsForNow() {
    return mayGrow && exhausted;
  }

  /** Ends the text before the unread bytes, which start a record that is unfinished. */
  public void holdBack() {
    limit = position;
    holdingBack = true;
  }

  boolean isHoldingBack() {
    return holdingBack;
  }

  private void readHead(InputStream source) throws IOException {
    stream = source;
    limit = 0;
    exhausted = false;
    boolean more = true;
    while (more && limit < HEAD_BYTES) {
      more = fill();
    }
  }

  /** The window's array, which {@link #fill} may replace. */
  public byte[] bytes() {
    return bytes;
  }

  /** The index of the first unread byte. */
  public int position() {
    return position;
  }

  /** The index at which the window ends. */
  public int limit() {
    return limit;
  }

  /** Whether the window reaches the end of the file. */
  public boolean isExhausted() {
    return exhausted;
  }

  /** The line of the first unread byte. */
  public long line() {
    return line;
  }

  /** The place of the first unread byte in the whole text. */
  public long offset() {
    return windowOffset + position;
  }

  /** Whether the file is in another encoding than UTF-8. */
  boolean isTranscoded() {
    return transcoded;
  }

  /**
   * Moves the unread bytes to the window's start, and reads more.
   *
   * @return false if nothing was added: the file has ended, or the unread bytes pass the limit for
   *     a record
   */
  public boolean fill() throws IOException {
    if (exhausted || checksums != null || limit - position == LARGEST_WINDOW) {
      return false;
    }
    if (limit - position == bytes.length) {
      bytes =
          Arrays.copyOf(
              bytes,
              2 * bytes.length >= Limits.TEXT_RECORD_BYTES
                  ? LARGEST_WINDOW
                  : Math.max(2 * bytes.length, HEAD_BYTES));
    }
    System.arraycopy(bytes, position, bytes, 0, limit - position);
    windowOffset += position;
    limit -= position;
    position = 0;
    int count = stream.readNBytes(bytes, limit, bytes.length - limit);
    limit += count;
    exhausted = limit < bytes.length;
    holdBackOpenLine();
    return count > 0;
  }

  /**
   * The byte that lies some way past the first unread one, or -1 if {@link #fill} cannot reach it.
   */
  public int peek(int ahead) throws IOException {
    while (ahead >= limit - position) {
      if (!fill()) {
        return -1;
      }
    }
    return bytes[position + ahead] & 0xff;
  }

  /** Passes over bytes of the window, counting their lines. */
  public void skip(int count) {
    for (int end = position + count; position < end; position++) {
      byte next = bytes[position];
      if (next == '\r' || (next == '\n' && !afterCarriageReturn)) {
        line++;
      }
      afterCarriageReturn = next == '\r';
    }
  }

  /** Passes over the rest of a line, however long, and stops before its break. */
  public void skipToLineEnd() throws IOException {
    for (int next = peek(0); next >= 0 && next != '\n' && next != '\r'; next = peek(0)) {
      skip(1);
    }
  }

  /** Takes the next bytes as a record, and puts the cursor after them. */
  public void takeRecord(int length) {
    countRecord(length);
    skip(length);
    moveCursor();
  }

  /** As {@link #takeRecord}, and faster, for a record without line breaks. */
  public void takeSingleLineRecord(int length) {
    countRecord(length);
    position += length;
    afterCarriageReturn = false;
    moveCursor();
  }

  /** Takes the next bytes as a bad record. Of one beyond the limit, only the start is kept. */
  public BadRecord takeBadRecord(int length, String message) {
    String text =
        new String(
            bytes, position, length > Limits.TEXT_RECORD_BYTES ? LARGEST_EXCERPT : length, UTF_8);
    takeRecord(length);
    return new BadRecord(text, message);
  }

  /** Makes what was skipped since the last record a part of it. */
  public void moveCursor() {
    cursorOffset = offset();
    cursorLine = line;
  }

  private void countRecord(int length) {
    records++;
    if (isSkimmed) {
      return;
    }
    checksum.reset();
    checksum.update(bytes, position, length);
    if (checksums == null) {
      addToFingerprint((int) checksum.getValue());
    } else {
      checksums.writeInt((int) checksum.getValue());
    }
  }

  /**
   * A sum, so that readers can continue each other; each term depends on its record's number, so
   * order counts.
   */
  private void addToFingerprint(int ofRecord) {
    long mixed = (Integer.toUnsignedLong(ofRecord) + (records << 32)) * 0x9e37_79b9_7f4a_7c15L;
    fingerprint += (mixed ^ (mixed >>> 29)) * 0xbf58_476d_1ce4_e5b9L;
  }

  /** Spares the checksum of each record, for a reader that leaves no bookmark. */
  public void skim() {
    isSkimmed = true;
  }

  long fingerprint() {
    return fingerprint;
  }

  /** The place after the last record taken. */
  public Cursor cursor() {
    return new Cursor(records, cursorOffset, cursorLine);
  }

  /** Moves on to a cursor: at once in a plain file, and by reading through a compressed one. */
  void resume(Cursor from) throws IOException {
    if (from.records() == 0) {
      return;
    }
    if (decompressor == null && file != null && from.offset() > windowOffset + limit) {
      stream = file.streamFrom(from.offset());
      windowOffset = from.offset();
      position = 0;
      limit = 0;
      exhausted = false;
    }
    readOnTo(from);
  }

  private void readOnTo(Cursor cursor) throws IOException {
    boolean more = true;
    while (more && cursor.offset() > windowOffset + limit) {
      position = limit;
      more = fill();
    }
    // If the last line was read without a line end and has grown since, the position lies past the
    // limit.
    position = (int) Math.min(bytes.length, cursor.offset() - windowOffset);
    limit = Math.max(limit, position);
    standAt(cursor);
  }

  private void standAt(Cursor cursor) {
    records = cursor.records();
    line = cursor.line();
    afterCarriageReturn = false;
    moveCursor();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      stream.close();
    }
  }
}
