package dev.segue.execution.watermark;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.sequence.ActiveSource;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.source.Preview;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Plans the sources' batches so that streams which meet read up to one event time, the horizon.
 * That is the least time that any of them reaches with a whole batch, so the one that is behind
 * always reads.
 */
public final class Alignment {
  private static final long UNLIMITED = Long.MAX_VALUE;

  private final WatermarkTracker watermarks;
  private final long targetRows;

  /** For each source, by name, those whose rows meet its own. It is among them. */
  private final Map<String, Set<String>> groups = new HashMap<>();

  private final Map<String, ObservedPace> paces = new HashMap<>();

  /** A source with a backlog that a watermark waits for. */
  private record Member(ActiveSource source, StepWatermark watermark, Preview preview) {
    /** Whether no row will follow its next batch, as far as is known. */
    boolean ends() {
      return preview.drains() && !source.hasSuccessor();
    }
  }

  /** Aligned sources share one batch's target of rows. */
  public Alignment(PlanGraph plan, WatermarkTracker watermarks, long targetRows) {
    this.watermarks = watermarks;
    this.targetRows = targetRows;
    Map<NodeId, String> anySourceOf = new HashMap<>();
    for (PlanNode node : plan.nodes()) {
      if (node.operation() instanceof Operation.Scan scan) {
        groups.put(scan.name(), Set.of(scan.name()));
        anySourceOf.put(node.id(), scan.name());
      }
      node.inputs().stream()
          .flatMap(input -> Stream.ofNullable(anySourceOf.get(input.id())))
          .reduce(this::merge)
          .ifPresent(source -> anySourceOf.put(node.id(), source));
    }
  }

  /** Has each of the open sources plan its next batch. */
  public void plan(List<ActiveSource> sources) throws IOException {
    Map<Set<String>, List<ActiveSource>> byGroup = new LinkedHashMap<>();
    for (ActiveSource source : sources) {
      byGroup
          .computeIfAbsent(groupOf(source.scan().name()), unused -> new ArrayList<>())
          .add(source);
    }
    Map<ActiveSource, Long> limits = new HashMap<>();
    for (List<ActiveSource> group : byGroup.values()) {
      group.forEach(source -> source.setWaitsForOthers(false));
      if (group.size() > 1) {
        limit(members(group), limits);
      }
    }
    for (ActiveSource source : sources) {
      source.plan(limits.getOrDefault(source, UNLIMITED));
    }
  }

  private List<Member> members(List<ActiveSource> group) throws IOException {
    List<ActiveSource> waiting = group.stream().filter(ActiveSource::hasBacklog).toList();
    List<Member> members = new ArrayList<>();
    for (ActiveSource source : waiting) {
      StepWatermark watermark = watermarks.holdingFor(source).orElse(null);
      // A preview of files may read them, which is not worth it for a source that is alone.
      if (watermark != null && (waiting.size() > 1 || !source.readsFiles())) {
        source
            .source()
            .preview(watermark.timeOf(source))
            .ifPresent(preview -> members.add(new Member(source, watermark, preview)));
      }
    }
    return members;
  }

  private void limit(List<Member> members, Map<ActiveSource, Long> limits) throws IOException {
    for (Member member : members) {
      paceOf(member)
          .moveTo(member.watermark().slowestLane(member.source()), member.preview().rows());
    }
    if (members.size() > 1 && !members.stream().allMatch(Member::ends)) {
      Map<Member, Forecast> forecasts = new LinkedHashMap<>();
      for (Member member : members) {
        List<Preview.Floor> floors = member.preview().floors().find();
        forecasts.put(
            member,
            floors.isEmpty()
                ? paceOf(member)
                : new Forecast.Surveyed(floors, member.watermark().greatest()));
      }
      align(forecasts, limits);
    }
    for (Member member : members) {
      paceOf(member)
          .read(Math.min(member.preview().rows(), limits.getOrDefault(member.source(), UNLIMITED)));
    }
  }

  private void align(Map<Member, Forecast> forecasts, Map<ActiveSource, Long> limits) {
    Map.Entry<Member, Forecast> slowest =
        forecasts.entrySet().stream()
            .filter(each -> !each.getKey().ends())
            .min(
                Comparator.comparingLong(
                    each -> each.getValue().timeAfter(each.getKey().preview().rows())))
            .orElseThrow();
    long wholeBatch = slowest.getKey().preview().rows();
    long furthest = slowest.getValue().timeAfter(wholeBatch);
    long rows =
        forecasts.entrySet().stream()
            .mapToLong(
                each ->
                    Math.min(each.getKey().preview().rows(), each.getValue().rowsThrough(furthest)))
            .sum();
    long share =
        rows <= targetRows
            ? wholeBatch
            : Math.max(1, (long) ((double) wholeBatch * targetRows / rows));
    long horizon = slowest.getValue().timeAfter(share);
    forecasts.forEach(
        (member, forecast) -> {
          boolean setsPace = member.equals(slowest.getKey());
          limits.put(
              member.source(),
              Math.min(setsPace ? share : member.preview().rows(), forecast.rowsThrough(horizon)));
          member.source().setWaitsForOthers(!setsPace);
        });
  }

  private ObservedPace paceOf(Member member) {
    return paces.computeIfAbsent(member.source().scan().name(), unused -> new ObservedPace());
  }

  private Set<String> groupOf(String source) {
    return requireNonNull(groups.get(source));
  }

  private String merge(String source, String other) {
    if (!groupOf(source).contains(other)) {
      Set<String> all = new HashSet<>(groupOf(source));
      all.addAll(groupOf(other));
      all.forEach(member -> groups.put(member, all));
    }
    return source;
  }
}
