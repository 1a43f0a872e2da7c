package dev.segue.sources.file;

import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Completes one file's batches with the columns that its path gives: its folders' and {@code
 * _file}.
 */
final class FileColumns implements ReadProblems {
  private final SourceFile file;
  private final Projection wanted;
  private final Projection stored;
  private final int schemaColumns;
  private final ReadProblems problems;

  /** For each wanted field, its one value in this file, or null if the file stores it. */
  private final @Nullable Vector[] constants;

  private @Nullable String misfit;

  FileColumns(SourceFile file, ReadSpec spec, ReadProblems problems) {
    this.file = file;
    this.problems = problems;
    wanted = spec.projection();
    schemaColumns = spec.schemaColumns();
    StructType schema = wanted.schema();
    constants = new Vector[schema.size()];
    FolderColumns.valuesOf(file.listed().name())
        .forEach(
            (key, text) -> {
              int field = schema.find(key);
              if (field < 0) {
                problems.unknownField(key, file.shown());
              } else if (field < spec.schemaColumns()) {
                constants[field] =
                    Vectors.constant(
                        schema.type(field),
                        text == null || !wanted.uses(field) ? null : parse(field, text),
                        1);
              }
            });
    List<Field> fields = new ArrayList<>();
    Set<Integer> used = new HashSet<>();
    for (int field = 0; field < constants.length; field++) {
      if (field >= spec.schemaColumns()) {
        constants[field] = Vectors.constant(Primitive.STRING, file.shown(), 1);
      } else if (constants[field] == null) {
        if (wanted.uses(field)) {
          used.add(fields.size());
        }
        fields.add(schema.fields().get(field));
      }
    }
    stored = new Projection(new StructType(fields), used, wanted.positions());
  }

  /** What to ask the file's format for. */
  Projection stored() {
    return stored;
  }

  /**
   * The same, followed by the folders' columns as unused ones. A record that has only those then
   * still has some of the columns.
   */
  Projection storedAndUnused() {
    List<Field> fromFolders = new ArrayList<>();
    for (int field = 0; field < schemaColumns; field++) {
      if (constants[field] != null) {
        fromFolders.add(wanted.schema().fields().get(field));
      }
    }
    return fromFolders.isEmpty()
        ? stored
        : new Projection(stored.schema().plus(fromFolders), stored.used(), stored.positions());
  }

  /** Whether the values in the path fit their columns' types. */
  boolean foldersFit() {
    return misfit == null;
  }

  Batch complete(Batch batch) {
    List<Vector> columns = new ArrayList<>(constants.length);
    List<Integer> sources = new ArrayList<>(constants.length);
    int nextStored = 0;
    for (int field = 0; field < constants.length; field++) {
      Vector constant = constants[field];
      sources.add(constant == null ? nextStored : -1);
      if (constant == null) {
        columns.add(batch.column(nextStored++));
      } else {
        columns.add(
            wanted.uses(field)
                ? constant.select(new int[batch.size()], batch.size())
                : new NullVector(batch.size()));
      }
    }
    if (misfit == null) {
      return batch
          .withColumns(columns)
          .withKinds(batch.kinds() == null ? null : batch.kinds().withColumnsFrom(sources));
    }
    Origin origin = batch.origin();
    for (int row = 0; row < batch.size(); row++) {
      problems.malformed(
          origin == null ? file.shown() : origin.describe(row), batch.row(row).toString(), misfit);
    }
    return batch.withColumns(columns).select(new int[0], 0);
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

  private @Nullable Object parse(int field, String text) {
    DataType type = wanted.schema().type(field);
    Object value = FolderColumns.parse(text, type);
    if (value == null) {
      misfit =
          "the folder's value `"
              + text
              + "` does not fit the column `"
              + wanted.schema().name(field)
              + "`, of the type "
              + type
              + ". Declare its type in `schema`.";
    }
    return value;
  }
}
