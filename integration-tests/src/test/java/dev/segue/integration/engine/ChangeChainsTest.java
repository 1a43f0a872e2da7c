package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.segue.job.run.RunOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random chains of steps over a table's changes must end with the batch answer on the final table.
 */
class ChangeChainsTest {
  private static final String SCHEMA = "schema: 'id bigint, k bigint, v bigint, note string";
  private static final int FILES = 3;

  @TempDir Path folder;

  /** Every step gives these columns, so that any may follow any other. */
  private record Item(
      @Nullable Long id, @Nullable Long k, @Nullable Long v, @Nullable String note) {
    String json() {
      return "{'id':"
          + id
          + ",'k':"
          + k
          + ",'v':"
          + v
          + ",'note':"
          + (note == null ? null : "'" + note + "'")
          + "}";
    }

    Item withV(@Nullable Long other) {
      return new Item(id, k, other, note);
    }
  }

  /** Some steps, and what they make of a whole table. */
  private record Link(String yaml, UnaryOperator<List<Item>> model) {}

  private static final List<Link> LINKS =
      List.of(
          filter("v % 3 != 0", item -> item.v() != null && item.v() % 3 != 0),
          filter("coalesce(k, 1) < 4", item -> item.k() == null || item.k() < 4),
          filter("note >= 'n2'", item -> item.note() != null && item.note().compareTo("n2") >= 0),
          map(
              "withColumn: {v: '100 div coalesce(abs(v) + 1, 7)'}",
              item -> item.withV(100 / (item.v() == null ? 7 : Math.abs(item.v()) + 1))),
          map("select: [note, v, id, k]", item -> item),
          map("fillNa: {v: 5}", item -> item.v() == null ? item.withV(5L) : item),
          new Link(
              "join: {with: {json: {path: rates, schema: 'k bigint, rate bigint'}}, keys: [k]}\n- select: [id, k, v * rate as v, note]",
              items ->
                  items.stream()
                      .filter(item -> item.k() != null && item.k() >= 0 && item.k() < 3)
                      .map(
                          item ->
                              item.withV(
                                  item.v() == null ? null : (Long) (item.v() * (item.k() + 2))))
                      .toList()),
          aggregate(
              "k",
              Item::k,
              "count(*) % 5",
              group -> group.size() % 5L,
              "sum(v)",
              group -> values(group).boxed().reduce(Long::sum).orElse(null)),
          aggregate(
              "k",
              Item::k,
              "count(distinct v) % 6",
              group -> values(group).distinct().count() % 6,
              "min(v)",
              group -> values(group).boxed().min(Long::compare).orElse(null)),
          aggregate(
              "v % 7",
              item -> item.v() == null ? null : (Long) (item.v() % 7),
              "count(k) % 4",
              group -> group.stream().filter(item -> item.k() != null).count() % 4,
              "max(v) filter (where k > 1)",
              group ->
                  values(group.stream().filter(item -> item.k() != null && item.k() > 1).toList())
                      .boxed()
                      .max(Long::compare)
                      .orElse(null)),
          aggregate(
              "v",
              Item::v,
              "count_if(k = 1)",
              group -> group.stream().filter(item -> Objects.equals(item.k(), 1L)).count(),
              "floor(avg(cast(v as double) / 4))",
              group ->
                  group.get(0).v() == null ? null : (Long) Math.floorDiv(group.get(0).v(), 4L)));

  @TestFactory
  Stream<DynamicTest> endWithTheBatchAnswer() {
    return IntStream.range(0, 40)
        .mapToObj(seed -> dynamicTest("seed " + seed, () -> check(seed, 25, 15)));
  }

  /** Only a batch this large is shared among tasks. */
  @TestFactory
  Stream<DynamicTest> doSoInSeveralTasks() {
    return IntStream.range(100, 102)
        .mapToObj(seed -> dynamicTest("seed " + seed, () -> check(seed, 30_000, 14_000)));
  }

  private void check(int seed, int keys, int rowsAFile) throws IOException, InterruptedException {
    Random random = new Random(seed * 7919L);
    JobFolder job =
        new JobFolder(folder.resolve("seed-" + seed))
            .file("rates/a.json", "{'k':0,'rate':2}", "{'k':1,'rate':3}", "{'k':2,'rate':4}");
    Map<Long, Item> table = new HashMap<>();
    String limit = keys > 1000 ? "" : ", maxRowsPerTrigger: " + (3 + random.nextInt(30));
    StringBuilder yaml =
        new StringBuilder(
            seed % 2 == 0
                ? versions(job, table, random, keys, rowsAFile, limit)
                : events(job, table, random, keys, rowsAFile, limit));
    List<Item> expected = List.copyOf(table.values());
    for (int left = keys > 1000 ? 3 : random.nextInt(5); left > 0; left--) {
      // The aggregates are last, and a large run always starts with one.
      Link link =
          LINKS.get(
              keys > 1000 && left == 3
                  ? LINKS.size() - 1 - random.nextInt(4)
                  : random.nextInt(LINKS.size()));
      yaml.append("- ").append(link.yaml()).append('\n');
      expected = link.model().apply(expected);
    }
    yaml.append("- select: [id, k, v, note]\n- changelog: {column: op}\n");

    for (int run = 0; run < 3; run++) {
      RunOptions.Builder options =
          RunOptions.builder()
              .threads(1 + random.nextInt(4))
              .state(
                  random.nextInt(4) == 0
                      ? RunOptions.StateBackend.ROCKSDB
                      : RunOptions.StateBackend.MEMORY);
      if (random.nextInt(4) == 0) {
        options.master(TwiceThroughBytes.MASTER);
      }
      job.run(
          yaml.toString(),
          run < 2 ? options.maxBatches(1 + random.nextInt(keys > 1000 ? 1 : 4)) : options);
    }

    assertThat(replay(job.output()))
        .as(yaml.toString())
        .isEqualTo(
            expected.stream()
                .map(item -> item.json().replaceAll("'\\w+':null,?", "").replace(",}", "}"))
                .sorted()
                .toList());
    assertThat(job.lines("checkpoint/rejects")).isEmpty();
  }

  /** Writes versions of rows in any order, and returns the start of a job that reads them. */
  private static String versions(
      JobFolder job, Map<Long, Item> table, Random random, int keys, int rowsAFile, String limit)
      throws IOException {
    Map<Long, Integer> newest = new HashMap<>();
    for (int file = 0; file < 2 * FILES; file++) {
      String[] lines = new String[rowsAFile];
      for (int line = 0; line < lines.length; line++) {
        Item item = item(random.nextInt(keys), random);
        int version = random.nextInt(6);
        boolean deletes = random.nextInt(4) == 0;
        if (version >= newest.getOrDefault(item.id(), 0)) {
          newest.put(item.id(), version);
          table.compute(item.id(), (id, old) -> deletes ? null : item);
        }
        lines[line] =
            item.json().replace("}", ",'version':" + version + ",'gone':" + deletes + "}");
      }
      job.file((file < FILES ? "history/" : "live/") + file + ".json", lines);
    }
    return "from:\n  followedBy:\n  - json: {path: history, "
        + SCHEMA
        + ", version int, gone boolean'"
        + limit
        + "}\n  - json: {path: live"
        + limit
        + "}\nsteps:\n- latest: {keys: [id], orderBy: [version], deleteWhen: gone}\n- drop: [version, gone]\n";
  }

  /** Writes a snapshot and Debezium's events, and returns the start of a job that reads them. */
  private static String events(
      JobFolder job, Map<Long, Item> table, Random random, int keys, int rowsAFile, String limit)
      throws IOException {
    IntStream.range(0, keys / 2).forEach(id -> table.put((long) id, item(id, random)));
    job.file("history/0.json", table.values().stream().map(Item::json).toArray(String[]::new));
    for (int file = 0; file < FILES; file++) {
      job.file(
          "live/" + file + ".json",
          Stream.generate(() -> event(table, random, keys))
              .limit(rowsAFile)
              .toArray(String[]::new));
    }
    return "from:\n  followedBy:\n  - json: {path: history, "
        + SCHEMA
        + "'"
        + limit
        + "}\n  - json: {path: live, format: debezium, keys: [id]"
        + limit
        + "}\nsteps:\n";
  }

  private static String event(Map<Long, Item> table, Random random, int keys) {
    Item fresh = item(random.nextInt(keys), random);
    Item old = table.remove(fresh.id());
    String before = "'before':{'id':" + fresh.id() + "}";
    if (old != null && random.nextInt(4) == 0) {
      return "{'op':'d'," + before + "}\nnull";
    }
    long other = random.nextInt(keys);
    boolean moves = old != null && random.nextInt(3) == 0 && !table.containsKey(other);
    boolean omits = old != null && random.nextBoolean();
    Item now =
        new Item(
            moves ? other : fresh.id(), fresh.k(), fresh.v(), omits ? old.note() : fresh.note());
    table.put(now.id(), now);
    String after =
        "'after':"
            + new Item(
                    now.id(), now.k(), now.v(), omits ? "__debezium_unavailable_value" : now.note())
                .json()
            + "}";
    if (moves && random.nextBoolean()) {
      return "{'op':'d'," + before + "}\nnull\n{'op':'c'," + after;
    }
    return old == null ? "{'op':'c'," + after : "{'op':'u'," + (moves ? before + "," : "") + after;
  }

  private static Item item(long id, Random random) {
    return new Item(
        id,
        random.nextInt(8) == 0 ? null : (Long) (long) random.nextInt(6),
        random.nextInt(8) == 0 ? null : (Long) (random.nextInt(40) - 10L),
        random.nextInt(8) == 0 ? null : "n" + random.nextInt(9));
  }

  /** The table that a changelog's lines leave. */
  private static List<String> replay(List<String> lines) {
    Map<String, String> rows = new HashMap<>();
    for (String line : lines) {
      String key = line.startsWith("{'id'") ? line.substring(0, line.indexOf(',')) : "";
      rows.compute(
          key,
          (unused, old) ->
              line.endsWith("'op':'delete'}") ? null : line.replaceFirst(",?'op':'put'", ""));
    }
    return rows.values().stream().sorted().toList();
  }

  private static Link filter(String condition, Predicate<Item> model) {
    return new Link("filter: " + condition, items -> items.stream().filter(model).toList());
  }

  private static Link map(String step, UnaryOperator<Item> model) {
    return new Link(step, items -> items.stream().map(model).toList());
  }

  private static Link aggregate(
      String key,
      Function<Item, Long> keyOf,
      String k,
      Function<List<Item>, Long> kOf,
      String v,
      Function<List<Item>, Long> vOf) {
    return new Link(
        "aggregate: {groupBy: ['%s as g'], compute: {a: '%s', b: '%s', note: max(note)}}\n- select: [g as id, a as k, b as v, note]"
            .formatted(key, k, v),
        items ->
            items.stream()
                .collect(Collectors.groupingBy(item -> Optional.ofNullable(keyOf.apply(item))))
                .entrySet()
                .stream()
                .map(
                    group ->
                        new Item(
                            group.getKey().orElse(null),
                            kOf.apply(group.getValue()),
                            vOf.apply(group.getValue()),
                            group.getValue().stream()
                                .map(Item::note)
                                .filter(Objects::nonNull)
                                .max(String::compareTo)
                                .orElse(null)))
                .toList());
  }

  private static LongStream values(List<Item> group) {
    return group.stream().map(Item::v).filter(Objects::nonNull).mapToLong(Long::longValue);
  }
}
