package dev.segue.formats.avro;

import static java.util.Objects.requireNonNull;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordReader;
import dev.segue.formats.UnfinishedFileException;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Origin;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a container's records. A cursor's offset is where a block starts, and its line is the
 * number of the next record in that block.
 */
final class ContainerReader implements RecordReader {
  private static final int BATCH_BYTES = 8 << 20;
  private static final long FINGERPRINT_BASE = 0x9e3779b97f4a7c15L;

  private final InputFile file;
  private final String name;
  private final Projection projection;
  private final Container container;
  private final Schema schema;
  private final AvroRows rows;
  private final AvroValueReader plan;
  private final AvroInput in = new AvroInput();

  private Container.@Nullable Block block;
  private Cursor cursor;
  private boolean holdingBack;

  /** The fingerprint is a polynomial of the records' hashes, so that it can be continued. */
  private long hashSum;

  private long hashPower = 1;

  ContainerReader(
      InputFile file, String name, Cursor from, Projection projection, ReaderSchema reader)
      throws IOException {
    this.file = file;
    this.name = name;
    this.projection = projection;
    container = new Container(file);
    schema = container.schema();
    rows = new AvroRows(projection, reader);
    plan = rows.plan(schema);
    cursor = from;
  }

  @Override
  public @Nullable Batch next(int mostRecords, ReadProblems problems) throws IOException {
    if (atEnd()) {
      return null;
    }
    rows.takeUnknownFields().forEach(field -> problems.unknownField(field, name));
    long[] positions = new long[Math.min(mostRecords, Batch.ROWS)];
    long last = cursor.records() + positions.length;
    long bytes = 0;
    while (cursor.records() < last && bytes < BATCH_BYTES && !atEnd()) {
      bytes += readFromBlock(last - cursor.records(), positions, problems);
    }
    return rows.flush()
        .withOrigin(new Origin(name, "record", projection.positions() ? positions : null));
  }

  @Override
  public boolean atEnd() throws IOException {
    try {
      long start = Math.max(cursor.offset(), container.firstBlock());
      while (block == null && !holdingBack && start < file.length()) {
        Container.Block next = container.readBlock(start);
        start = next.next();
        block = next.records() > 0 ? enter(next) : null;
      }
      return block == null;
    } catch (SegueException e) {
      holdingBack = e instanceof UnfinishedFileException && file.mayGrow();
      if (!holdingBack) {
        throw AvroFormat.inFile(name, e);
      }
      return true;
    }
  }

  @Override
  public boolean isHoldingBack() {
    return holdingBack;
  }

  @Override
  public boolean isBetweenRecords() {
    return true;
  }

  @Override
  public Cursor cursor() {
    return cursor;
  }

  @Override
  public long fingerprint(long before) {
    return before * hashPower + hashSum;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private Container.Block enter(Container.Block next) {
    if (cursor.line() > next.records()) {
      throw new AvroInput.MalformedException("a block has fewer records than it had before");
    }
    ByteBuffer bytes = next.bytes();
    in.reset(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    for (long line = 1; line < cursor.line(); line++) {
      in.startRecord();
      in.skip(schema, 0);
    }
    return next;
  }

  /** Reads up to the end of the current block, and returns how many bytes that was. */
  private int readFromBlock(long mostRecords, long[] positions, ReadProblems problems) {
    Container.Block current = requireNonNull(block);
    long count = Math.min(mostRecords, current.records() - cursor.line() + 1);
    int start = in.position();
    long records = cursor.records();
    while (records < cursor.records() + count && in.position() - start < BATCH_BYTES) {
      positions[rows.size()] = ++records;
      readRecord(records, problems);
    }
    long line = cursor.line() + records - cursor.records();
    if (line <= current.records()) {
      cursor = new Cursor(records, cursor.offset(), line);
    } else if (in.remaining() > 0) {
      throw AvroFormat.inFile(
          name, new AvroInput.MalformedException("a block has bytes after its last record"));
    } else {
      cursor = new Cursor(records, current.next(), 1);
      block = null;
    }
    return in.position() - start;
  }

  private void readRecord(long number, ReadProblems problems) {
    int start = in.position();
    String misfit;
    try {
      misfit = rows.add(plan, in);
    } catch (SegueException e) {
      throw AvroFormat.inFile(place(number), e);
    }
    hashSum = hashSum * FINGERPRINT_BASE + KeyHash.of(in.array(), start, in.position() - start);
    hashPower *= FINGERPRINT_BASE;
    if (misfit != null) {
      problems.malformed(
          place(number),
          Base64.getEncoder().encodeToString(Arrays.copyOfRange(in.array(), start, in.position())),
          misfit);
    }
  }

  private String place(long record) {
    return name + ", record " + record;
  }
}
