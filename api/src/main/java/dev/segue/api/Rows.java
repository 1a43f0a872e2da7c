package dev.segue.api;

import dev.segue.api.internal.Encoding;
import dev.segue.api.internal.RowReader;
import dev.segue.api.internal.TextTable;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Rows with their schema: a batch in {@code foreachBatch}, or what a memory sink holds. They may be
 * read more than once. A batch's rows can be read only until the function that got them returns.
 * After that they, and their iterators and streams, throw {@link IllegalStateException}. A {@link
 * Row}, and the lists of {@link #collectAsList} and {@link #as}, may be kept.
 *
 * <p>They have a {@link Dataset}'s methods, so they can be shown, transformed and written. {@link
 * #toDF} gives the dataset.
 */
public final class Rows extends BatchOperations<Row> implements Iterable<Row> {
  private final Session session;
  private final StructType type;
  private final Iterable<Batch> batches;
  private final boolean areDeletes;
  private volatile boolean isReleased;

  private interface Reader<T> {
    T read(Batch batch, int row);
  }

  Rows(Session session, StructType type, Iterable<Batch> batches) {
    this(session, type, batches, false);
  }

  private Rows(Session session, StructType type, Iterable<Batch> batches, boolean areDeletes) {
    this.areDeletes = areDeletes;
    this.session = session;
    this.type = type;
    this.batches = batches;
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Schema schema() {
    return new Schema(type);
  }

  @Override
  public long count() {
    requireHeld();
    long count = 0;
    for (Batch batch : batches) {
      count += batch.size();
    }
    requireHeld();
    return count;
  }

  @Override
  public boolean isEmpty() {
    return !iterator().hasNext();
  }

  /** The rows, read as they are needed. */
  public Stream<Row> stream() {
    return StreamSupport.stream(spliterator(), false);
  }

  @Override
  public List<Row> collectAsList() {
    return stream().toList();
  }

  /** All the rows as records, whose components take the columns of their names. */
  public <T extends Record> List<T> as(Class<T> record) {
    List<T> records = new ArrayList<>();
    return AnalysisException.translating(
        () -> {
          read(RowReader.of(type, record)::read).forEachRemaining(records::add);
          return Collections.unmodifiableList(records);
        });
  }

  @Override
  public Iterator<Row> iterator() {
    RowReader<Row> reader = RowReader.of(type, Row.class);
    return read(
        (batch, row) ->
            batch.isDelete(row) ? reader.read(batch, row).asDelete() : reader.read(batch, row));
  }

  /** A change stream's puts. */
  public Rows puts() {
    return only(false);
  }

  /** A change stream's deletes, each of which has its key and nulls. */
  public Rows deletes() {
    return only(true);
  }

  private Rows only(boolean deletes) {
    requireHeld();
    List<Batch> chosen = new ArrayList<>();
    for (Batch batch : batches) {
      chosen.add(batch.where(row -> batch.isDelete(row) == deletes));
    }
    return new Rows(session, type, chosen, deletes);
  }

  @Override
  Dataset<Row> self() {
    return Dataset.of(session, BatchQueries.planOf(type, () -> plainBatches().iterator()), false);
  }

  @Override
  Rows compute() {
    return this;
  }

  /** The rows as an encoder's values. Only a {@link Row} can be a delete. */
  <T> Iterator<T> values(Encoding<T> encoding) {
    if (encoding.javaClass() == Row.class) {
      return stream().map(encoding.javaClass()::cast).iterator();
    }
    Reader<T> reader = AnalysisException.translating(() -> RowReader.of(type, encoding))::read;
    return new Rows(session, type, AnalysisException.translating(this::plainBatches)).read(reader);
  }

  /** The first rows as a table, in which a delete is marked. */
  String format(int most, int widestCell) {
    requireHeld();
    boolean hasDeletes = !deletes().isEmpty();
    TextTable table = new TextTable(type, hasDeletes, widestCell);
    long count = 0;
    for (Batch batch : batches) {
      for (int row = 0; row < batch.size() && count + row < most; row++) {
        table.add(batch, row);
      }
      count += batch.size();
    }
    return table + (count > most ? "the first " + most + " of " + count + " rows\n" : "");
  }

  /** Steps and files would take a delete for a row, so it is refused unless it was asked for. */
  List<Batch> plainBatches() {
    requireHeld();
    List<Batch> plain = new ArrayList<>();
    for (Batch batch : batches) {
      if (!areDeletes && IntStream.range(0, batch.size()).anyMatch(batch::isDelete)) {
        throw new SegueException(
            "these rows are changes, and some are deletes. Take `puts()` or `deletes()` first.");
      }
      plain.add(new Batch(batch.columns().subList(0, type.size()), batch.size()));
    }
    return plain;
  }

  /** Ends the time in which they can be read. */
  void release() {
    isReleased = true;
  }

  private void requireHeld() {
    if (isReleased) {
      throw new IllegalStateException(
          "a batch's rows can be read only until the `foreachBatch` function returns. To keep them, call `collectAsList()` inside it.");
    }
  }

  private <T> Iterator<T> read(Reader<T> reader) {
    requireHeld();
    Iterator<Batch> remaining = batches.iterator();
    return new Iterator<>() {
      private Batch batch = new Batch(List.of(), 0);
      private int row;

      @Override
      public boolean hasNext() {
        while (!isReleased && row == batch.size() && remaining.hasNext()) {
          batch = remaining.next();
          row = 0;
        }
        requireHeld();
        return row < batch.size();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return reader.read(batch, row++);
      }
    };
  }
}
