package dev.segue.integration.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A random query with its input: history files followed by live ones, a plan and a sink.
 *
 * @param children each child's files, in order
 * @param finishes whether the last run closes every window
 */
record Scenario(
    Plan plan,
    List<List<InputText>> children,
    int filesABatch,
    Destination destination,
    boolean finishes) {
  static final String CHECKPOINT = "/simulated/checkpoint";
  static final String OUTPUT = "/simulated/output";
  static final String REJECTS = "/simulated/rejects";

  private static final List<String> CHILDREN = List.of("history", "live");
  private static final long FIRST_SECOND = Instant.parse("2020-01-01T00:00:00Z").getEpochSecond();

  enum Destination {
    FILES,
    PARTITIONED_FILES,
    FUNCTION
  }

  /** One file: some events, and then some lines that cannot be parsed. */
  record InputText(List<Event> events, int malformedLines) {
    String text() {
      return events.stream().map(event -> event.json() + "\n").collect(Collectors.joining())
          + "{\"id\": \"not a number\"}\n".repeat(malformedLines);
    }
  }

  static Scenario random(Random random, int mostFilesAChild, int mostRowsAFile) {
    Plan plan = Plan.random(random);
    List<List<InputText>> children = new ArrayList<>();
    long now = FIRST_SECOND;
    while (children.size() < CHILDREN.size()) {
      List<InputText> files = new ArrayList<>();
      for (int left = 1 + random.nextInt(mostFilesAChild); left > 0; left--) {
        now += random.nextInt(20);
        files.add(
            new InputText(events(random, now, mostRowsAFile), random.nextInt(4) == 0 ? 1 : 0));
      }
      children.add(files);
    }
    Destination destination =
        plan.mode() == OutputMode.COMPLETE
            ? Destination.FUNCTION
            : Choices.oneOf(random, Destination.values());
    return new Scenario(
        plan, children, Choices.oneOf(random, 1, 1, 2, 3), destination, random.nextBoolean());
  }

  void writeInput(SimulatedDisk disk) {
    for (int child = 0; child < children.size(); child++) {
      for (int file = 0; file < children.get(child).size(); file++) {
        disk.createDurably(
            folderOf(child) + "/" + file + ".json",
            children.get(child).get(file).text().getBytes(UTF_8));
      }
    }
  }

  Dataset stream(Session session) {
    return plan.applyTo(read(session, 0).followedBy(read(session, 1)));
  }

  /** The model, once it has seen every batch. */
  Model expected() {
    Model model = new Model(plan);
    for (List<InputText> files : children) {
      for (int first = 0; first < files.size(); first += filesABatch) {
        model.runBatch(
            files.stream()
                .skip(first)
                .limit(filesABatch)
                .flatMap(file -> file.events().stream())
                .toList());
      }
    }
    model.runBatch(List.of());
    if (finishes) {
      model.finish();
    }
    return model;
  }

  int malformedLines() {
    return children.stream().flatMap(List::stream).mapToInt(InputText::malformedLines).sum();
  }

  @Override
  public String toString() {
    return plan
        + " over "
        + children.stream().map(List::size).toList()
        + " files, "
        + filesABatch
        + " a batch, to "
        + destination
        + (finishes ? ", finished" : "");
  }

  private Dataset read(Session session, int child) {
    return session
        .readStream()
        .schema(Event.SCHEMA)
        .option("maxFilesPerTrigger", filesABatch)
        .json(folderOf(child))
        .name(CHILDREN.get(child));
  }

  private static String folderOf(int child) {
    return "/simulated/" + CHILDREN.get(child);
  }

  private static List<Event> events(Random random, long now, int most) {
    List<Event> events = new ArrayList<>();
    for (int left = 1 + random.nextInt(most); left > 0; left--) {
      Long time =
          random.nextInt(20) == 0
              ? null
              : Long.valueOf(now - random.nextInt(random.nextInt(4) == 0 ? 60 : 15));
      events.add(
          new Event(
              random.nextInt(2 * most),
              time,
              "k" + random.nextInt(2 + most / 20),
              random.nextInt(100)));
    }
    return events;
  }
}
