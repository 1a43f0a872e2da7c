package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.Projection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.RowGroup;

/**
 * Scans that stopped inside a row group, for the splits that follow. A new scan would have to
 * expand and decode all that comes before its first row in a page, and a page may have millions of
 * rows. Safe for several threads.
 */
public final class ParkedScans implements AutoCloseable {
  private static final int MOST_SCANS = 2 * Runtime.getRuntime().availableProcessors();

  /** The longest parked first. */
  private final List<Parked> parked = new ArrayList<>();

  /** What two scans must share to give the same rows. */
  public record Key(String path, SchemaNode.Struct root, RowGroup group, Projection projection) {}

  private record Parked(Key key, RowGroupScan scan) {}

  /** The scans that a worker keeps for its source. */
  public static ParkedScans of(Worker worker) {
    return worker.resources().shared(ParkedScans.class, ParkedScans.class, ParkedScans::new);
  }

  /** Takes the scan that is nearest before a row. */
  public synchronized Optional<RowGroupScan> take(Key key, long row) {
    Optional<RowGroupScan> nearest =
        parked.stream()
            .filter(each -> each.scan().nextRow() <= row && each.key().equals(key))
            .map(Parked::scan)
            .max(Comparator.comparingLong(RowGroupScan::nextRow));
    nearest.ifPresent(scan -> parked.removeIf(each -> each.scan().equals(scan)));
    return nearest;
  }

  /** Keeps a scan. One that has ended its group takes the others of that group with it. */
  public synchronized void park(Key key, RowGroupScan scan) {
    if (scan.nextRow() == key.group().getNum_rows()) {
      parked.removeIf(each -> each.key().equals(key));
      return;
    }
    if (parked.size() == MOST_SCANS) {
      parked.remove(0);
    }
    parked.add(new Parked(key, scan));
  }

  @Override
  public synchronized void close() {
    parked.clear();
  }
}
