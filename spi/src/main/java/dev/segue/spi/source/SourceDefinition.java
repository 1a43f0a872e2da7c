package dev.segue.spi.source;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.ConnectorDefinition;
import dev.segue.spi.option.Node;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kind of source. Only {@link #open} may write, or keep a connection. */
public interface SourceDefinition<O extends Record> extends ConnectorDefinition<O> {
  /** Where a source's columns come from. */
  enum SchemaOrigin {
    /** The options alone; {@link #columns} then reads nothing. */
    OPTIONS,
    /** The data, which stores them. They are read at the first start, and kept. */
    DATA,
    /** Nowhere: they are inherited if they can be, and else as for {@code DATA}. */
    INFERENCE
  }

  /**
   * One of the sources that another stands for. It takes the same options, and has the same {@code
   * name()}.
   */
  record Phase(String name, SourceDefinition<?> definition) {}

  /**
   * The sources that it stands for, which are read in turn as the children of a sequence; empty if
   * it is read itself. Each can go on from the one before, with {@link
   * SourceContext#previousPosition}.
   */
  default List<Phase> phases() {
    return List.of();
  }

  SchemaOrigin schemaOrigin(O options);

  /** Finds the columns, or throws with advice if it cannot. */
  SourceColumns columns(O options, ConnectorContext context) throws IOException;

  /**
   * The options by which {@link #columns} finds the data, so that they cannot wait for an export.
   */
  default Set<String> locatingOptions(O options) {
    return Set.of("path");
  }

  /**
   * Which columns {@code key=value} folders would fill, if the options declare them. It is asked
   * only when a later child is about to inherit, and finds none where the data is gone.
   */
  default Set<String> folderKeys(O options, ConnectorContext context) throws IOException {
    return Set.of();
  }

  /**
   * The options that say how its text spells values, by their keys. A later child that inherits its
   * columns takes those that it has a key for, and does not set itself.
   */
  default Map<String, String> parsingOptions(O options) {
    return Map.of();
  }

  /**
   * Whether its data stays to be read again, as files do, and it finds its own {@link Source#hold}.
   */
  default boolean readsFiles(O options, ConnectorContext context) {
    return !folders(options, context).isEmpty();
  }

  /** The columns, such as {@code _file}, that steps may read beyond the schema. */
  default StructType metadataColumns(O options) {
    return StructType.EMPTY;
  }

  /**
   * How it gives a change stream with these columns; empty if it gives plain rows. It is asked at
   * every start, and reads nothing: keep a key that the data decides in {@link SourceColumns#key}.
   */
  default Optional<SourceChanges> changes(O options, SourceColumns columns) {
    return Optional.empty();
  }

  /**
   * Checks a source that is not yet drained, at every start, before any batch: it can be reached,
   * and its options fit what it has read.
   *
   * @param unbound the options that wait for an export, and hold placeholders
   * @param position what this method or the open source last gave; null at the first start
   * @return the position to keep, which pins whatever is fixed at the first start
   */
  @Nullable Node check(
      O options, Set<String> unbound, @Nullable Node position, ConnectorContext context)
      throws IOException;

  /**
   * Warns, at every start, of changes to the options of a drained source that will have no effect.
   */
  default void checkDrained(
      O options, Set<String> unbound, Node position, ConnectorContext context) {}

  /**
   * Opens the source when it becomes active, or is active at a start, and takes a first look for
   * data.
   */
  Source open(O options, SourceContext context) throws IOException;

  /** Whether it can be a join's static table. */
  default boolean hasSnapshot(O options, ConnectorContext context) {
    return readsFiles(options, context);
  }

  /**
   * All that the source holds now, as a join's static table; empty if it cannot be one. It writes
   * nothing, and is asked only of a source that {@link #hasSnapshot}.
   */
  default Optional<List<Split>> snapshot(O options, SourceColumns columns, ConnectorContext context)
      throws IOException {
    return Optional.empty();
  }

  /** Whether {@link #follower} can give one, for some options. */
  default boolean canFollow() {
    return false;
  }

  /**
   * How the source is searched for the end of a history before it; empty if its start is the user's
   * word.
   *
   * @param exported the options that come from an export, and may still hold placeholders
   */
  default Optional<Follower> follower(O options, Set<String> exported) {
    return Optional.empty();
  }

  /**
   * The definition that a preview opens. It must leave no trace outside its context's folder,
   * though it need not take care about {@link Source#committed}, which is not called.
   */
  default SourceDefinition<O> forPreview() {
    return this;
  }

  /**
   * The position that a fork of the checkpoint starts from. If it names something that only one
   * reader can use, the source must take one of its own when it opens.
   */
  default Node forked(Node position) {
    return position;
  }

  /**
   * What it writes to, such as a consumer group, in words for an error. A fork may use none of its
   * original's.
   */
  default List<String> claims(O options) {
    return List.of();
  }
}
