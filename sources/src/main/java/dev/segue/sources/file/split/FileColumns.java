package dev.segue.sources.file.split;

import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.text.Excerpts;
import dev.segue.sources.file.listing.FolderColumns;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Completes one file's batches with the columns that its path gives: its folders' and {@code
 * _file}. A row that stores another value than its folder's is a bad record.
 */
public final class FileColumns implements ReadProblems {
  private static final int NOT_STORED = -1;

  private final SourceFile file;
  private final Projection wanted;
  private final Projection stored;
  private final ReadProblems problems;

  /** For each wanted field, its one value in this file, or null if only the file gives it. */
  private final @Nullable Vector[] constants;

  /** For each wanted field, its place among those that the file is asked for. */
  private final int[] places;

  private @Nullable String misfit;

  /**
   * A file whose columns match by name is asked for its folders' columns too, in case it stores
   * them.
   */
  public FileColumns(SourceFile file, ReadSpec spec, boolean matchesByName, ReadProblems problems) {
    this.file = file;
    this.problems = problems;
    wanted = spec.projection();
    StructType schema = wanted.schema();
    constants = new Vector[schema.size()];
    places = new int[schema.size()];
    file.folderValues()
        .forEach(
            (key, text) -> {
              int field = schema.find(key);
              if (field < 0) {
                problems.unknownField(key, file.shown());
              } else if (field < spec.schemaColumns()) {
                constants[field] =
                    Vectors.constant(
                        schema.type(field),
                        text == null || !wanted.uses(field) ? null : parse(field, text, spec),
                        1);
              }
            });
    List<Field> fields = new ArrayList<>();
    Set<Integer> used = new HashSet<>();
    for (int field = 0; field < constants.length; field++) {
      places[field] = NOT_STORED;
      if (field >= spec.schemaColumns()) {
        constants[field] = Vectors.constant(Primitive.STRING, file.shown(), 1);
      } else if (constants[field] == null || matchesByName) {
        places[field] = fields.size();
        fields.add(schema.fields().get(field));
        if (wanted.uses(field)) {
          used.add(places[field]);
        }
      }
    }
    stored = new Projection(new StructType(fields), used, wanted.positions());
  }

  /** What to ask the file's format for. */
  public Projection stored() {
    return stored;
  }

  public Batch complete(Batch batch) {
    Batch completed = withConstants(batch);
    SortedMap<Integer, String> bad = new TreeMap<>();
    for (int row = 0; misfit != null && row < batch.size(); row++) {
      bad.put(row, misfit);
    }
    for (int field = 0; field < constants.length; field++) {
      findDifferences(field, batch, bad);
    }
    if (bad.isEmpty()) {
      return completed;
    }
    Origin origin = batch.origin();
    bad.forEach(
        (row, message) ->
            problems.malformed(
                origin == null ? file.shown() : origin.describe(row),
                Conversions.describe(new StructValue(stored.schema(), batch.row(row))),
                message));
    return completed.where(row -> !bad.containsKey(row));
  }

  /**
   * Completes the least and greatest values of some rows, or is empty if they may be bad records.
   *
   * @param inFile the columns that the file stores
   */
  public Optional<Batch> completeBounds(Batch bounds, StructType inFile) {
    for (int field = 0; field < constants.length; field++) {
      Vector constant = constants[field];
      if (constant != null && isCompared(field) && inFile.find(wanted.schema().name(field)) >= 0) {
        Vector range = bounds.column(places[field]);
        if (range.isNull(0) || !isSame(range, 0, constant) || !isSame(range, 1, constant)) {
          return Optional.empty();
        }
      }
    }
    return misfit == null ? Optional.of(withConstants(bounds)) : Optional.empty();
  }

  @Override
  public void malformed(String position, String record, String message) {
    problems.malformed(position, record, message);
  }

  @Override
  public void unknownField(String name, String position) {
    // A column that the folder's name gives is not unknown, even if the file stores it too.
    if (wanted.schema().find(name) < 0) {
      problems.unknownField(name, position);
    }
  }

  private Batch withConstants(Batch batch) {
    List<Vector> columns = new ArrayList<>(constants.length);
    List<Integer> sources = new ArrayList<>(constants.length);
    for (int field = 0; field < constants.length; field++) {
      Vector constant = constants[field];
      sources.add(constant == null ? places[field] : NOT_STORED);
      if (constant == null) {
        columns.add(batch.column(places[field]));
      } else {
        columns.add(
            wanted.uses(field)
                ? constant.select(new int[batch.size()], batch.size())
                : new NullVector(batch.size()));
      }
    }
    return batch
        .withColumns(columns)
        .withKinds(batch.kinds() == null ? null : batch.kinds().withColumnsFrom(sources));
  }

  private boolean isCompared(int field) {
    return places[field] != NOT_STORED && wanted.uses(field);
  }

  /** A null is no difference, since a record that lacks the column has one too. */
  private void findDifferences(int field, Batch batch, SortedMap<Integer, String> bad) {
    Vector constant = constants[field];
    if (constant == null
        || !isCompared(field)
        || batch.column(places[field]) instanceof NullVector) {
      return;
    }
    Vector values = batch.column(places[field]);
    for (int row = 0; row < batch.size(); row++) {
      if (!values.isNull(row) && !isSame(values, row, constant)) {
        bad.putIfAbsent(
            row,
            "column `"
                + wanted.schema().name(field)
                + "`: the record has "
                + Excerpts.of(Conversions.describe(values.value(row)))
                + ", but its folder says "
                + Excerpts.of(Conversions.describe(constant.value(0)))
                + ". Set `folderColumns: false` to read only what the files store, or rename the folder's key.");
      }
    }
  }

  private static boolean isSame(Vector values, int row, Vector constant) {
    if (constant.isNull(0)) {
      return false;
    } else if (values instanceof LongVector longs && constant instanceof LongVector one) {
      return longs.values()[row] == one.values()[0];
    } else if (values instanceof BytesVector text && constant instanceof BytesVector one) {
      return Arrays.equals(
          text.data(),
          text.start(row),
          text.start(row) + text.length(row),
          one.data(),
          one.start(0),
          one.start(0) + one.length(0));
    }
    return Objects.equals(values.value(row), constant.value(0));
  }

  private @Nullable Object parse(int field, String text, ReadSpec spec) {
    String name = wanted.schema().name(field);
    DataType type = wanted.schema().type(field);
    Object value = FolderColumns.parse(text, type);
    boolean isChanged =
        value != null
            && spec.inferredFromFolders().contains(name)
            && !FolderColumns.keeps(type, text);
    if (value == null || isChanged) {
      misfit =
          "the folder's value `"
              + text
              + "` does not fit the column `"
              + name
              + "`, of the type "
              + type
              + (isChanged ? ", which was inferred and could change the value" : "")
              + ". Declare its type in `schema`, or set `folderColumns: false` to ignore the folders.";
    }
    return value;
  }
}
