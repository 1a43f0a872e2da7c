package dev.segue.spi.source;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.option.Node;
import dev.segue.spi.vector.Batch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an open source is given. */
public interface SourceContext extends ConnectorContext {
  /** How far a source reads. */
  enum End {
    /** It takes whatever arrives. */
    OPEN,
    /** To what is there when it is opened. The next run looks again. */
    THIS_RUN,
    /** To what is there when it is first opened so. That end is kept in its position. */
    FIXED
  }

  End end();

  /** The position of the last commit, or the one from the check. */
  @Nullable Node position();

  /** The last position of the child before this one, if that is a single source. */
  default @Nullable Node previousPosition() {
    return null;
  }

  /**
   * Whether a batch with its splits has been committed. Until then its options may have changed.
   */
  boolean hasStarted();

  /** Where the history before a {@link Follower} ends, until the source has read past that. */
  default @Nullable HistoryEnd historyEnd() {
    return null;
  }

  SourceColumns columns();

  /** What splits give: the schema's columns, followed by the metadata columns. */
  Projection projection();

  /**
   * The one column from which the first watermark on its rows takes their time, if there is one.
   */
  default Optional<String> timeColumn() {
    return Optional.empty();
  }

  /**
   * Whether the first filters are likely to drop all rows within some bounds, so that those need no
   * room in a batch. Only a split's {@link StatisticsFilter} decides.
   */
  default boolean mayPassOver(Batch bounds) {
    return false;
  }

  /** About how many rows a batch should hold, unless the user asks for fewer. */
  long targetRows();

  /** About how many decoded bytes a batch may hold. */
  long targetBytes();

  /**
   * A folder of the checkpoint for this source alone. A file there counts once a committed position
   * names it. Names must carry the {@link #epoch}, and a run may delete only its own and earlier
   * runs' files.
   */
  String durableFolder();

  /** This run's number, greater than that of every run before. */
  long epoch();

  /**
   * Warns of data that is gone and was passed over, and keeps the description for {@code status}.
   */
  void gap(String description);

  /** The pool that splits see when they run in this process. */
  Resources resources();
}
