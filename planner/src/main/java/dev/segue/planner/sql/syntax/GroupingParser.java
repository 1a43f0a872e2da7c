package dev.segue.planner.sql.syntax;

import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.Token;
import dev.segue.spi.expression.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads what follows {@code group by}: keys, {@code rollup}, {@code cube} and {@code grouping
 * sets}.
 */
final class GroupingParser {
  private final Tokens tokens;
  private final QueryParser queries;
  private final List<Located> keys = new ArrayList<>();
  private boolean hasSets;

  GroupingParser(Tokens tokens, QueryParser queries) {
    this.tokens = tokens;
    this.queries = queries;
  }

  Query.Grouping grouping() {
    boolean byAll = tokens.accept("all");
    List<List<Integer>> sets = byAll ? List.of() : sets();
    return new Query.Grouping(
        byAll, List.copyOf(keys), hasSets ? sets : List.of(), queries.clause("having"));
  }

  private List<List<Integer>> sets() {
    List<List<Integer>> sets = List.of(List.of());
    for (List<List<Integer>> element : queries.list(this::element)) {
      sets = product(sets, element);
    }
    if (hasSets) {
      return sets;
    }
    List<List<Integer>> each = IntStream.range(0, keys.size()).mapToObj(List::of).toList();
    if (tokens.accept("with", "rollup")) {
      return rollup(each);
    } else if (tokens.accept("with", "cube")) {
      return cube(each);
    }
    // After plain keys with no comma, the sets choose among those.
    return tokens.peek().is("grouping") && tokens.peek(1).is("sets") ? element() : sets;
  }

  private List<List<Integer>> element() {
    if (tokens.accept("grouping", "sets")) {
      hasSets = true;
      tokens.descend();
      List<List<List<Integer>>> parts =
          queries.enclosed(() -> queries.list(() -> startsTuple() ? List.of(tuple()) : element()));
      tokens.ascend();
      requireFew(parts.stream().mapToLong(List::size).sum());
      return parts.stream().flatMap(List::stream).toList();
    } else if (tokens.peek(1).is("(") && tokens.accept("rollup")) {
      return rollup(queries.enclosed(() -> queries.list(this::tuple)));
    } else if (tokens.peek(1).is("(") && tokens.accept("cube")) {
      return cube(queries.enclosed(() -> queries.list(this::tuple)));
    }
    return List.of(List.of(key()));
  }

  private List<Integer> tuple() {
    if (!startsTuple()) {
      return List.of(key());
    }
    return tokens.accept("(", ")") ? List.of() : queries.enclosed(() -> queries.list(this::key));
  }

  /** Whether parentheses come next that hold a whole item, and not the start of an expression. */
  private boolean startsTuple() {
    int ahead = 0;
    int open = 0;
    do {
      Token token = tokens.peek(ahead++);
      open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    } while (open > 0 && tokens.peek(ahead).kind() != Token.Kind.END);
    return tokens.peek().is("(") && (tokens.peek(ahead).is(",") || tokens.peek(ahead).is(")"));
  }

  private int key() {
    Unsupported.refuseGroupWindow(tokens);
    keys.add(queries.expression());
    return keys.size() - 1;
  }

  private List<List<Integer>> rollup(List<List<Integer>> parts) {
    hasSets = true;
    requireFew(parts.size() + 1L);
    return IntStream.rangeClosed(0, parts.size())
        .mapToObj(count -> parts.subList(0, count).stream().flatMap(List::stream).toList())
        .toList();
  }

  private List<List<Integer>> cube(List<List<Integer>> parts) {
    hasSets = true;
    List<List<Integer>> sets = List.of(List.of());
    for (List<Integer> part : parts) {
      sets = product(sets, List.of(part, List.of()));
    }
    return sets;
  }

  private List<List<Integer>> product(List<List<Integer>> some, List<List<Integer>> others) {
    requireFew((long) some.size() * others.size());
    return some.stream()
        .flatMap(
            set ->
                others.stream().map(other -> Stream.concat(set.stream(), other.stream()).toList()))
        .toList();
  }

  private void requireFew(long sets) {
    if (sets > Limits.QUERY_GROUPING_SETS) {
      throw tokens.error(
          tokens.peek(),
          "it has more grouping sets than the limit of " + Limits.QUERY_GROUPING_SETS);
    }
  }
}
