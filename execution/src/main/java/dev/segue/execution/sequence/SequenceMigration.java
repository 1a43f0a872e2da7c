package dev.segue.execution.sequence;

import dev.segue.checkpoint.record.ChildRecord;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.Dropped;
import dev.segue.checkpoint.record.SequenceRecord;
import dev.segue.planner.analysis.Outline;
import dev.segue.planner.analysis.RestoredSchemas;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fits the sequences that a checkpoint keeps to those of a job, by name, or refuses. */
public final class SequenceMigration {
  private static final String ALLOWED =
      "Between runs, drained children may be removed and new ones appended. The checkpoint is as it was.";

  private final List<SequenceRecord> matched = new ArrayList<>();
  private final List<SequenceRecord> departed = new ArrayList<>();

  public SequenceMigration(CommitRecord record, Outline outline) {

    List<SequenceRecord> known =
        new ArrayList<>(record.hasBegun() ? record.sequences() : List.of());
    known.addAll(record.departed());
    Set<String> present = new HashSet<>();
    for (Outline.Sequence sequence : outline.sequences()) {
      sequence.children().forEach(child -> present.addAll(child.sources()));
      List<SequenceRecord> related =
          known.stream().filter(old -> shareAChild(old, sequence)).toList();
      related.forEach(old -> fit(old, sequence));
      matched.add(related.isEmpty() ? fresh(sequence) : fit(related.get(0), sequence));
    }
    for (SequenceRecord old : known) {
      boolean mayLeave =
          old.removable() || Collections.disjoint(old.outputs(), outline.outputIds());
      if (outline.sequences().stream().noneMatch(sequence -> shareAChild(old, sequence))) {
        if (!mayLeave) {
          throw activeIsGone(old);
        }
        departed.add(old);
      }
      for (String source : old.active().sources()) {
        if (Outline.isPositional(source)
            && !present.contains(source)
            && !mayLeave
            && old.active().started()) {
          throw new SegueException(
              "the stream `"
                  + source
                  + "` has been read from, and is no longer in its place. Only named members of a union may come, go or change places.");
        }
      }
    }
  }

  /** The sequences that have left a union, or gone with their outputs. */
  public List<SequenceRecord> departed() {
    return departed;
  }

  /** What analysis needs of each sequence. */
  public List<RestoredSchemas.SequenceMemory> memories() {
    return matched.stream()
        .map(
            sequence -> {
              Map<String, DataType> exports = new LinkedHashMap<>();
              sequence
                  .removed()
                  .forEach(
                      child ->
                          child.values().forEach((name, value) -> exports.put(name, value.type())));
              return new RestoredSchemas.SequenceMemory(
                  sequence.removed().isEmpty() ? null : sequence.columns(),
                  exports,
                  sequence.active().ownSteps());
            })
        .toList();
  }

  /** The sources that will never be opened again. */
  public Set<String> drainedSources() {
    Set<String> sources = new HashSet<>();
    matched.forEach(
        sequence ->
            sequence
                .children()
                .subList(0, sequence.activeChildIndex())
                .forEach(child -> sources.addAll(child.sources())));
    return sources;
  }

  /** The records to resume from, with what analysis found. */
  public List<SequenceRecord> records(PlanGraph plan) {
    List<SequenceRecord> records = new ArrayList<>();
    for (PlanNode node : plan.sequences()) {
      Operation.Sequence sequence = node.operation(Operation.Sequence.class);
      SequenceRecord old = matched.get(sequence.index());
      List<ChildRecord> children = new ArrayList<>();
      for (ChildRecord child : old.children()) {
        children.add(
            new ChildRecord(
                child.name(),
                child.sources(),
                sequence.children().get(children.size()).ownSteps(),
                child.started(),
                child.rows(),
                child.exports(),
                child.partial(),
                child.values()));
      }
      records.add(
          new SequenceRecord(
              old.removed(),
              children,
              old.activeChildIndex(),
              old.removable(),
              plan.outputsOf(node),
              sequence.columns(),
              old.phase(),
              old.seams(),
              old.droppedAtSeam()));
    }
    return records;
  }

  private static SequenceRecord fresh(Outline.Sequence sequence) {
    List<ChildRecord> children =
        sequence.children().stream().map(SequenceMigration::unread).toList();
    return new SequenceRecord(
        List.of(),
        children,
        0,
        sequence.removable(),
        List.of(),
        null,
        SequenceRecord.Phase.READING,
        List.of(),
        Dropped.NONE);
  }

  private static ChildRecord unread(Outline.Child child) {
    return new ChildRecord(
        child.name(), child.sources(), 0, false, 0, child.exports(), null, Map.of());
  }

  private static SequenceRecord fit(SequenceRecord old, Outline.Sequence sequence) {
    List<ChildRecord> all = new ArrayList<>(old.removed());
    all.addAll(old.children());
    int oldActive = old.removed().size() + old.activeChildIndex();
    int[] places =
        sequence.children().stream()
            .mapToInt(
                child ->
                    IntStream.range(0, all.size())
                        .filter(i -> same(all.get(i), child))
                        .findFirst()
                        .orElse(-1))
            .toArray();
    int active =
        IntStream.range(0, places.length)
            .filter(i -> places[i] == oldActive)
            .findFirst()
            .orElseThrow(() -> activeIsGone(old));
    List<ChildRecord> removed = new ArrayList<>(all.subList(0, oldActive));
    List<ChildRecord> children = new ArrayList<>();
    int previous = -1;
    for (int i = 0; i < places.length; i++) {
      Outline.Child child = sequence.children().get(i);
      if (places[i] < 0) {
        if (i < active) {
          throw new SegueException(
                  "the new child `"
                      + child.name()
                      + "` stands before `"
                      + old.active().name()
                      + "`, which is active, so its turn has passed.")
              .withNote(ALLOWED);
        }
        children.add(unread(child));
        continue;
      }
      if (places[i] <= previous) {
        throw new SegueException(
                "the children are in another order: `"
                    + child.name()
                    + "` now comes after `"
                    + all.get(previous).name()
                    + "`.")
            .withNote(ALLOWED);
      }
      previous = places[i];
      removed.remove(all.get(previous));
      children.add(kept(all.get(previous), child, previous < oldActive));
    }
    boolean staysCaughtUp =
        old.phase() != SequenceRecord.Phase.CAUGHT_UP || active == places.length - 1;
    return new SequenceRecord(
        removed,
        children,
        active,
        sequence.removable(),
        old.outputs(),
        old.columns(),
        staysCaughtUp ? old.phase() : SequenceRecord.Phase.READING,
        old.seams(),
        old.droppedAtSeam());
  }

  private static ChildRecord kept(ChildRecord old, Outline.Child child, boolean drained) {
    if ((drained || old.started()) && !sameExports(old.exports(), child.exports())) {
      throw new SegueException(
              "the `export` of `"
                  + child.name()
                  + "` cannot change, since some of its rows have been read without it.")
          .withNote("It was: " + old.exports())
          .withNote("It is now: " + child.exports());
    }
    if (drained && !old.sources().containsAll(child.sources())) {
      throw new SegueException(
          "the child `"
              + child.name()
              + "` has drained, so a new member of it would never be read. Append that as a child of its own.");
    }
    return new ChildRecord(
        child.name(),
        child.sources(),
        old.ownSteps(),
        old.started(),
        old.rows(),
        child.exports(),
        old.partial(),
        old.values());
  }

  private static boolean sameExports(Map<String, String> old, Map<String, String> now) {
    return old.keySet().equals(now.keySet())
        && old.entrySet().stream()
            .allMatch(
                export ->
                    StateLayout.sameText(export.getValue(), now.getOrDefault(export.getKey(), "")));
  }

  private static boolean shareAChild(SequenceRecord old, Outline.Sequence sequence) {
    return Stream.concat(old.removed().stream(), old.children().stream())
        .anyMatch(kept -> sequence.children().stream().anyMatch(child -> same(kept, child)));
  }

  /** An unnamed union is known by its members. */
  private static boolean same(ChildRecord old, Outline.Child child) {
    return (old.name().equals(child.name()) && !Outline.isPositional(child.name()))
        || !Collections.disjoint(old.sources(), child.sources());
  }

  private static SegueException activeIsGone(SequenceRecord old) {
    String name = old.active().name();
    SegueException error =
        new SegueException(
                "the job has no stream `"
                    + name
                    + "`, which is the active child in the checkpoint. It cannot be removed or renamed.")
            .withNote(ALLOWED);
    return Outline.isPositional(name)
        ? error.withNote("A stream without a `name` is known by its position.")
        : error;
  }
}
