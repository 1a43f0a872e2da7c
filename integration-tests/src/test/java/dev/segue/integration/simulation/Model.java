package dev.segue.integration.simulation;

import static java.util.Objects.requireNonNull;

import dev.segue.api.OutputMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a plan should give, worked out row by row with plain collections. It shares nothing with the
 * engine.
 */
final class Model {
  private static final long NO_WATERMARK = Long.MIN_VALUE;
  private static final long NEVER = Long.MAX_VALUE;

  private final Plan plan;
  private final Map<String, Long> seenUntil = new HashMap<>();
  private final Map<Group, List<Event>> groups = new HashMap<>();
  private final Map<Group, List<Event>> rolledUp = new HashMap<>();
  private final List<String> output = new ArrayList<>();
  private long lateThrough = NO_WATERMARK;
  private long watermark = NO_WATERMARK;
  private int lateRows;
  private int timelessRows;

  /** A key, and a span of time if the plan has one. */
  private record Group(String key, @Nullable Long start, @Nullable Long end) {
    long closesAt() {
      return end == null ? NEVER - 1 : end;
    }
  }

  Model(Plan plan) {
    this.plan = plan;
  }

  /** Every line written so far; in complete mode, the last batch's. */
  List<String> output() {
    return output;
  }

  int lateRows() {
    return lateRows;
  }

  int timelessRows() {
    return timelessRows;
  }

  void runBatch(List<Event> events) {
    long next = watermark;
    Set<Group> touched = new HashSet<>();
    for (Event event : events) {
      if (event.value() >= Plan.LEAST_VALUE) {
        next = event.time() == null ? next : Math.max(next, event.time() - plan.delay());
        if (isFirst(event)) {
          aggregate(event, touched);
        }
      }
    }
    if (plan.mode() == OutputMode.COMPLETE) {
      output.clear();
      groups.keySet().forEach(this::emit);
    } else if (plan.mode() == OutputMode.UPDATE) {
      touched.forEach(this::emit);
    }
    close(watermark);
    lateThrough = watermark;
    watermark = next;
  }

  /** Closes everything, as finishing a query does. */
  void finish() {
    close(NEVER - 1);
  }

  private boolean isFirst(Event event) {
    Long time = event.time();
    if (plan.deduplication() == Plan.Deduplication.NONE) {
      return true;
    }
    if (time != null && time <= lateThrough) {
      lateRows++;
      return false;
    }
    if (time == null && plan.deduplication() == Plan.Deduplication.WITHIN_WATERMARK) {
      timelessRows++;
      return false;
    }
    Long earlier =
        switch (plan.deduplication()) {
          case NONE, BY_ID -> seenUntil.putIfAbsent("" + event.id(), NEVER);
          case BY_ID_AND_TIME ->
              seenUntil.putIfAbsent(event.id() + " " + time, time == null ? NEVER : time);
          case WITHIN_WATERMARK ->
              seenUntil.putIfAbsent("" + event.id(), requireNonNull(time) + plan.delay());
        };
    return earlier == null;
  }

  private void aggregate(Event event, Set<Group> touched) {
    if (plan.grouping() == Plan.Grouping.NONE) {
      output.add(line(event.key(), event.id(), event.time(), event.value()));
      return;
    }
    boolean isLate = false;
    timelessRows += groupsOf(event).isEmpty() ? 1 : 0;
    for (Group group : groupsOf(event)) {
      if (plan.mode() != OutputMode.COMPLETE && group.closesAt() <= lateThrough) {
        isLate = true;
      } else if (plan.grouping() == Plan.Grouping.SESSION) {
        joinSessions(group, event);
      } else {
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(event);
        touched.add(group);
      }
    }
    lateRows += isLate ? 1 : 0;
  }

  private List<Group> groupsOf(Event event) {
    Long time = event.time();
    return switch (plan.grouping()) {
      case NONE, KEY -> List.of(new Group(event.key(), null, null));
      case TIME -> List.of(new Group(event.key(), null, time));
      case SESSION ->
          time == null ? List.of() : List.of(new Group(event.key(), time, time + plan.size()));
      case WINDOW ->
          time == null
              ? List.of()
              : windows(event.key(), time, plan.size(), plan.slide(), plan.offset());
    };
  }

  private static List<Group> windows(String key, long time, int size, int slide, int offset) {
    return LongStream.rangeClosed(time - size + 1, time)
        .filter(start -> start % slide == offset)
        .mapToObj(start -> new Group(key, start, start + size))
        .toList();
  }

  private void joinSessions(Group own, Event event) {
    long start = requireNonNull(own.start());
    long end = own.closesAt();
    List<Event> members = new ArrayList<>(List.of(event));
    for (Group other : List.copyOf(groups.keySet())) {
      long otherStart = requireNonNull(other.start());
      if (other.key().equals(own.key()) && otherStart <= end && start <= other.closesAt()) {
        start = Math.min(start, otherStart);
        end = Math.max(end, other.closesAt());
        members.addAll(groups.remove(other));
      }
    }
    groups.put(new Group(own.key(), start, end), members);
  }

  private void close(long through) {
    seenUntil.values().removeIf(until -> until <= through);
    if (plan.mode() == OutputMode.COMPLETE) {
      return;
    }
    for (Group group : List.copyOf(groups.keySet())) {
      if (group.closesAt() <= through) {
        if (plan.rollUp() > 0) {
          Group larger =
              windows(group.key(), group.closesAt() - 1, plan.rollUp(), plan.rollUp(), 0).get(0);
          rolledUp.computeIfAbsent(larger, unused -> new ArrayList<>()).addAll(groups.get(group));
        } else if (plan.mode() == OutputMode.APPEND) {
          emit(group);
        }
        groups.remove(group);
      }
    }
    for (Group group : List.copyOf(rolledUp.keySet())) {
      if (group.closesAt() <= through) {
        List<Event> members = requireNonNull(rolledUp.remove(group));
        output.add(line(group.key(), group.start(), group.end(), members.size(), total(members)));
      }
    }
  }

  private void emit(Group group) {
    List<Event> members = requireNonNull(groups.get(group));
    List<Integer> ids = members.stream().map(Event::id).toList();
    int chosen = plan.grouping() == Plan.Grouping.SESSION ? Collections.min(ids) : ids.get(0);
    output.add(
        line(
            group.key(),
            group.start(),
            group.end(),
            members.size(),
            total(members),
            new HashSet<>(ids).size(),
            chosen));
  }

  private static int total(List<Event> members) {
    return members.stream().mapToInt(Event::value).sum();
  }

  private static String line(@Nullable Object... values) {
    return Arrays.stream(values)
        .filter(Objects::nonNull)
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }
}
