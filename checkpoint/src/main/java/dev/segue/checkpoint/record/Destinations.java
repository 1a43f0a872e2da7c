package dev.segue.checkpoint.record;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.util.ArrayList;
import java.util.List;

/**
 * Where an output's batches went, oldest first. Each destination took the batches from its first up
 * to the next one's.
 */
public record Destinations(
    @Property(value = "The latest destinations.", shape = Property.Shape.WHOLE)
        List<Destination> entries) {
  public static final Destinations NONE = new Destinations(List.of());

  private static final int MOST_KEPT = 10;
  private static final String CONSOLE = "console";

  /**
   * One destination.
   *
   * @param kind the sink's name in a job file
   */
  public record Destination(String kind, String description, long firstBatch) {}

  /** These destinations, with the batches from now on going to one that may be new. */
  public Destinations movedTo(Destination next) {
    List<Destination> used = new ArrayList<>(entries);
    used.removeIf(each -> each.firstBatch() >= next.firstBatch());
    if (!used.isEmpty()) {
      Destination last = used.get(used.size() - 1);
      if (last.description().equals(next.description())) {
        return new Destinations(used);
      } else if (last.kind().equals(CONSOLE) != next.kind().equals(CONSOLE)) {
        throw refusal(last, next);
      }
    }
    used.add(next);
    return new Destinations(
        List.copyOf(used.subList(Math.max(0, used.size() - MOST_KEPT), used.size())));
  }

  /** Whether this batch is the first after a change of destination. */
  public boolean changesAt(long batchId) {
    return entries.size() > 1 && entries.get(entries.size() - 1).firstBatch() == batchId;
  }

  /** Says which batches went where. */
  public String describe() {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i + 1 < entries.size(); i++) {
      text.append(history(entries.get(i), entries.get(i + 1))).append(' ');
    }
    Destination last = entries.get(entries.size() - 1);
    return text + "Batches from " + last.firstBatch() + " on go to " + last.description() + ".";
  }

  private static String history(Destination earlier, Destination later) {
    long lastBatch = later.firstBatch() - 1;
    String batches =
        earlier.firstBatch() == lastBatch
            ? "Batch " + lastBatch
            : "Batches " + earlier.firstBatch() + " to " + lastBatch;
    return batches + " went to " + earlier.description() + ".";
  }

  private static SegueException refusal(Destination last, Destination next) {
    String cause =
        last.kind().equals(CONSOLE)
            ? "this checkpoint has shown rows on the `console`, and "
                + next.description()
                + " would never get them."
            : "rows that the `console` shows would count as written, and "
                + last.description()
                + " would never get them.";
    return new SegueException(cause)
        .withNote(history(last, next))
        .withNote("Give this job a checkpoint of its own. The `console` needs none.");
  }
}
