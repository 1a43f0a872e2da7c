package dev.segue.planner.context;

import static java.util.Objects.requireNonNullElse;

import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Slot;
import dev.segue.spi.step.Variables;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps passwords out of plans and messages. */
public final class Secrets {
  private static final String HIDDEN = "***";
  private static final int SHORTEST_REDACTED = 4;
  private static final Pattern SECRET_HADOOP_KEY =
      Pattern.compile("(?i).*(secret|passw|token|credential|\\.key).*");
  private static final Pattern QUOTED_SECRET =
      Pattern.compile("(?i)(?:password|secret)\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)'|([^\\s;]+))");
  private static final Pattern URL_PASSWORD = Pattern.compile("://[^/@:\\s]*:([^/\\s]+)@");

  private static final Pattern DATABASE_URL = Pattern.compile("(?is)(jdbc|postgres|postgresql):.*");

  /**
   * A password among a database URL's parameters, in the spellings that drivers have, or in
   * Oracle's login.
   */
  private static final Pattern DATABASE_PASSWORD =
      Pattern.compile(
          "(?i)([?&]\\w*(?:password|pwd)=)([^&]*)|([;:(,]\\s*\\w*(?:password|pwd)\\s*=)(\\{.*\\}|[^;]*)|(^jdbc:oracle:\\w+:[^/@]+/)(.*)(?=@)");

  private final Set<String> values =
      new TreeSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** The secrets among some params. */
  public Secrets(Variables params) {
    params
        .plain()
        .forEach(
            (name, value) -> collect(name, Node.scalar(String.valueOf(value)), Variables.NONE));
  }

  /** The secrets in a job's params and options, at any depth. */
  public Secrets(Job job) {
    this(new Variables(job.params()));
    job.hadoop()
        .forEach(
            (key, value) -> {
              if (SECRET_HADOOP_KEY.matcher(key).matches() && !key.endsWith(".provider")) {
                add(value.strip());
              }
            });
    Variables params = new Variables(job.params());
    job.streams().values().forEach(stream -> collect(stream, params));
    job.tables().values().forEach(table -> collect("", table, params));
    for (Output output : job.outputs()) {
      collect(output.from(), params);
      collect("", output.to().properties(), params);
    }
  }

  /** Text with every secret replaced. */
  public String redact(String text) {
    String redacted = text;
    for (String value : values) {
      redacted = redacted.replace(value, HIDDEN);
    }
    return redacted;
  }

  /** An error with every secret replaced. It loses its cause if that shows one. */
  public SegueException redact(SegueException error) {
    for (Throwable link = error; link != null; link = link.getCause()) {
      if (!redact(link.toString()).equals(link.toString())) {
        String detail = redact(error.detail());
        return (error instanceof UnavailableException
                ? new UnavailableException(detail, null)
                : new SegueException(detail))
            .at(error.location());
      }
    }
    return error;
  }

  /** Properties with the values of secret and secret-looking keys replaced. */
  public static Node mask(Node properties, Class<?> type) {
    if (properties instanceof Node.Items list) {
      return new Node.Items(
          list.items().stream().map(item -> mask(item, Object.class)).toList(), list.location());
    }
    if (properties instanceof Node.Scalar scalar) {
      String text =
          DATABASE_URL.matcher(scalar.text()).matches()
              ? DATABASE_PASSWORD.matcher(scalar.text()).replaceAll("$1$3$5" + HIDDEN)
              : scalar.text();
      String shown = URL_PASSWORD.matcher(text).replaceAll("://" + HIDDEN + "@");
      return shown.equals(scalar.text()) ? scalar : Node.scalar(shown);
    }
    if (!(properties instanceof Node.Entries map)) {
      return properties;
    }
    List<Slot> slots = type.isRecord() ? Slot.flattened(type) : List.of();
    Map<String, Node> masked = new LinkedHashMap<>();
    map.entries()
        .forEach(
            (key, value) -> {
              Optional<Slot> slot =
                  slots.stream().filter(each -> each.key().equals(key)).findFirst();
              boolean secret = slot.map(Slot::secret).orElse(false) || Slot.looksSecret(key);
              masked.put(
                  key,
                  secret
                      ? Node.scalar(HIDDEN)
                      : mask(
                          value,
                          slot.isPresent() ? Slot.classOf(slot.get().type()) : Object.class));
            });
    return new Node.Entries(masked, map.location());
  }

  private void collect(StreamPlan stream, Variables params) {
    stream.steps().stream()
        .filter(step -> !Set.of("withColumn", "rename", "aggregate").contains(step.name()))
        .forEach(step -> collect("", step.properties(), params));
    if (stream.input() instanceof StreamPlan.Read read) {
      collect("", read.source().properties(), params);
    } else if (stream.input() instanceof StreamPlan.Union union) {
      union.members().forEach(member -> collect(member, params));
    } else if (stream.input() instanceof StreamPlan.Sql sql) {
      sql.views().values().forEach(view -> collect("", view, params));
    } else if (stream.input() instanceof StreamPlan.FollowedBy sequence) {
      sequence.children().forEach(child -> collect(child, params));
    }
  }

  private void collect(String key, Node node, Variables params) {
    if (node instanceof Node.Entries map) {
      map.entries().forEach((inner, value) -> collect(inner, value, params));
    } else if (node instanceof Node.Attached attached
        && attached.value() instanceof StreamPlan stream) {
      collect(stream, params);
    } else if (node instanceof Node.Items list) {
      list.items().forEach(item -> collect(key, item, params));
    } else if (node instanceof Node.Scalar scalar) {
      Object param =
          scalar.text().startsWith("$") ? params.plain().get(scalar.text().substring(1)) : null;
      String text = param == null ? scalar.text() : param.toString();
      if (text.contains("@")) {
        addGroups(URL_PASSWORD.matcher(text));
      }
      if (DATABASE_URL.matcher(text).matches()) {
        DATABASE_PASSWORD
            .matcher(text)
            .results()
            .forEach(
                found ->
                    Stream.of(2, 4, 6)
                        .map(found::group)
                        .filter(Objects::nonNull)
                        .forEach(this::add));
      }
      if (Slot.looksSecret(key)) {
        add(text);
        addGroups(QUOTED_SECRET.matcher(text));
      }
    }
  }

  private void addGroups(Matcher matcher) {
    while (matcher.find()) {
      for (int group = 1; group <= matcher.groupCount(); group++) {
        add(requireNonNullElse(matcher.group(group), ""));
      }
    }
  }

  private void add(String value) {
    if (value.length() >= SHORTEST_REDACTED) {
      values.add(value);
    }
  }
}
