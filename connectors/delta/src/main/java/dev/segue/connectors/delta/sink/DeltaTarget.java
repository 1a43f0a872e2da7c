package dev.segue.connectors.delta.sink;

import dev.segue.connectors.delta.log.DeltaColumns;
import dev.segue.connectors.delta.log.DeltaLog;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.OutputTable;
import dev.segue.connectors.table.sink.TableTarget;
import dev.segue.formats.conversion.SparkTypes;
import dev.segue.sinks.file.Partitioning;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.storage.FileInfo;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableAlreadyExistsException;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.transaction.DataLayoutSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The folder of a sink's table.
 *
 * @param partitionBy as the stream spells them
 */
record DeltaTarget(DeltaLog log, List<String> partitionBy, SinkContext context)
    implements TableTarget {
  /** Only a table with column mapping, which some readers lack, may have these in a name. */
  private static final String RESERVED = " ,;{}()\n\t=";

  static TableTarget of(DeltaSinkDefinition.Options options, SinkContext context) {
    StructType stream = context.schema();
    List<String> partitionBy =
        Partitioning.of(stream, options.partitionBy()).keys().stream().map(stream::name).toList();
    return new DeltaTarget(new DeltaLog(options.path(), context), partitionBy, context);
  }

  @Override
  public String description() {
    return "delta " + log.name();
  }

  @Override
  public Optional<OutputTable> find() throws IOException {
    Snapshot table = log.newest().orElse(null);
    if (table == null) {
      context.schema().fields().forEach(field -> requireCreatable(field.name(), field));
      requireNoFiles();
      return Optional.empty();
    }
    List<String> own = table.getPartitionColumnNames();
    if (!partitionBy.isEmpty()
        && !String.join(",", own).equalsIgnoreCase(String.join(",", partitionBy))) {
      context.warn(
          "the table `"
              + log.name()
              + "` keeps its own partitioning ("
              + (own.isEmpty() ? "none" : String.join(", ", own))
              + "), so `partitionBy` has no effect.");
    }
    return Optional.of(new DeltaOutput(log, table, context));
  }

  @Override
  public OutputTable create() throws IOException {
    log.call(
        engine -> {
          try {
            return Commits.attempt(engine, creation(engine), List.of());
          } catch (TableAlreadyExistsException e) {
            return Optional.empty();
          }
        });
    return find().orElseThrow(log::missing);
  }

  private Transaction creation(Engine engine) {
    return TableManager.buildCreateTableTransaction(
            log.location(),
            DataTypeJsonSerDe.deserializeStructType(SparkTypes.toJson(context.schema())),
            Commits.ENGINE)
        .withDataLayoutSpec(
            partitionBy.isEmpty()
                ? DataLayoutSpec.noDataLayout()
                : DataLayoutSpec.partitioned(partitionBy.stream().map(Column::new).toList()))
        .withTableProperties(Map.of(DeltaColumns.CREATED_BY_SEGUE, "true"))
        .withMaxRetries(0)
        .build(engine);
  }

  /** A log would hide the files that are there from readers, and a vacuum would delete them. */
  private void requireNoFiles() throws IOException {
    if (context.storage().stat(log.location()).filter(found -> !found.isFolder()).isPresent()) {
      throw new SegueException("`" + log.name() + "` is a file. A table's `path` is a folder.");
    }
    Optional<String> foreign =
        context.storage().list(log.location()).stream()
            .map(FileInfo::name)
            .filter(name -> !name.startsWith("_") && !name.startsWith("."))
            .findFirst();
    // Another writer may have just created the table.
    if (foreign.isPresent() && log.newest().isEmpty()) {
      throw new SegueException(
              "`"
                  + log.name()
                  + "` is no Delta table, but holds `"
                  + foreign.get()
                  + "`, which a table's vacuum would delete.")
          .withNote("Write to an empty folder, or convert this one to Delta first.");
    }
  }

  private static void requireCreatable(String path, Field field) {
    DataType type = field.type();
    if (field.name().chars().anyMatch(character -> RESERVED.indexOf(character) >= 0)) {
      throw new SegueException(
          "a new Delta table cannot have the column `"
              + path
              + "`, since a name may hold no space and none of `,;{}()=`. Change it with `rename`.");
    } else if (type == Primitive.VOID || type instanceof IntervalType) {
      throw new SegueException(
          "a Delta table cannot hold `"
              + path
              + "`, which is of the type "
              + type
              + ". Convert it with `cast`.");
    }
    TableColumn.partsOf(type)
        .forEach(
            part ->
                requireCreatable(
                    type instanceof StructType ? path + "." + part.name() : path, part));
  }
}
