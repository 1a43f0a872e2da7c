package dev.segue.spi.state;

import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How people see a state table: as rows in {@code segue state}, and as a sentence in progress, such
 * as "2 windows are open; the first closes when the watermark reaches 08:01".
 *
 * @param one follows the number 1 in that sentence
 * @param many follows any other number
 * @param expiry what an entry does when the watermark reaches its expiry
 * @param hidden the columns that are left out
 * @param renamed the columns that are shown under other names
 * @param packedKey in blocks, the columns whose bytes the column {@link #PACKED_KEY} holds
 */
public record TableView(
    Form form,
    String one,
    String many,
    String expiry,
    List<String> hidden,
    Map<String, String> renamed,
    StructType packedKey)
    implements Serializable {
  /** The column of a block that holds each row's key, as a distribution by key gives it. */
  public static final String PACKED_KEY = "_key";

  /** What a table is shown as unless its step says otherwise. */
  public static final TableView ENTRIES =
      of(Form.ENTRIES, "entry is kept", "entries are kept", "expires");

  /** For an index, or other bookkeeping, which is neither shown nor counted. */
  public static final TableView INTERNAL = of(Form.INTERNAL, "", "", "");

  /** How entries become rows. */
  public enum Form {
    /** Each is a row, with its key's columns and its value's. */
    ENTRIES,
    /** Each is a row, with its key's columns alone. */
    KEYS,
    /**
     * Each is a block of rows, whose value has an array for each column. The step counts those rows
     * with {@link dev.segue.spi.step.OperatorContext#countRows}.
     */
    BLOCKS,
    /**
     * The last column of each value is a row as a struct, or an array of them. Each gets its key's
     * columns too.
     */
    STRUCTS,
    /** The step's operator gives the rows, in {@link dev.segue.spi.step.Operator#showState}. */
    OUTPUT,
    /**
     * As {@link #OUTPUT}, but beside the step's other tables, and not counted. A row has the key's
     * columns that are not hidden, and then those that the step adds to its input's.
     */
    RESULTS,
    /** They are not shown. */
    INTERNAL;

    /** Whether only the step's operator can read such entries. */
    public boolean needsOperator() {
      return this == OUTPUT || this == RESULTS;
    }
  }

  /** A view with every column under its own name. */
  public static TableView of(Form form, String one, String many, String expiry) {
    return new TableView(form, one, many, expiry, List.of(), Map.of(), StructType.EMPTY);
  }

  /** This view without some more columns. */
  public TableView hiding(String... columns) {
    return new TableView(
        form,
        one,
        many,
        expiry,
        Stream.concat(hidden.stream(), Stream.of(columns)).toList(),
        renamed,
        packedKey);
  }

  /** This view with another name for a column. */
  public TableView renaming(String column, String shown) {
    Map<String, String> names = new HashMap<>(renamed);
    names.put(column, shown);
    return new TableView(form, one, many, expiry, hidden, names, packedKey);
  }

  /** This view with the columns of its rows' packed keys. */
  public TableView unpacking(StructType key) {
    return new TableView(form, one, many, expiry, hidden, renamed, key);
  }
}
