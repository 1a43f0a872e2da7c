package dev.segue.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.storage.StorageUnavailableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/**
 * Turns the library's exceptions into the engine's. Its messages may quote a catalog's properties,
 * which are secret.
 */
final class LibraryFailures {
  private static final Set<String> PLAIN_PROPERTIES =
      Set.of("type", "name", "warehouse", "catalog-impl", "io-impl");
  private static final int SHORTEST_SECRET = 4;

  private final String table;
  private final List<String> secrets;

  LibraryFailures(String table, Map<String, String> catalog) {
    this.table = table;
    secrets =
        catalog.entrySet().stream()
            .filter(property -> !PLAIN_PROPERTIES.contains(property.getKey()))
            .map(Map.Entry::getValue)
            .flatMap(
                value ->
                    Stream.concat(
                        Stream.of(value), Stream.of(value.substring(value.lastIndexOf(' ') + 1))))
            .filter(value -> value.length() >= SHORTEST_SECRET)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /** The error to show, unless the storage failed, whose own exception it throws. */
  SegueException explain(RuntimeException failure) throws IOException {
    List<Throwable> chain =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    boolean isCatalogs =
        chain.stream()
            .anyMatch(link -> link instanceof RESTException || link instanceof SQLException);
    for (Throwable link : chain) {
      if (link instanceof SegueException known) {
        return known;
      } else if (link instanceof StorageUnavailableException
          || link instanceof FileSystemException
          || (!isCatalogs && link instanceof InterruptedIOException)) {
        throw (IOException) link;
      }
    }
    Throwable root = chain.get(chain.size() - 1);
    String account =
        redact(
            describe(failure)
                + (describe(failure).contains(describe(root)) ? "" : ": " + describe(root)));
    Throwable cause = new IllegalStateException(root.getClass().getName() + ": " + account);
    cause.setStackTrace(root.getStackTrace());
    if (chain.stream().anyMatch(link -> isOutage(link, isCatalogs))) {
      return new UnavailableException(
          "the catalog of the table `" + table + "` does not answer: " + account, cause);
    }
    return new SegueException(
            "the table `" + table + "`" + (isCatalogs ? ", in its catalog: " : ": ") + account,
            cause)
        .fatal();
  }

  private static boolean isOutage(Throwable link, boolean isCatalogs) {
    if (link instanceof SQLException sql) {
      // A lost connection, or a server that is shutting down. A missing driver has the SQL state of
      // a lost connection too.
      String state = requireNonNullElse(sql.getSQLState(), "");
      return (state.startsWith("08") || state.startsWith("57P"))
          && !describe(sql).startsWith("No suitable driver");
    }
    return link instanceof CommitStateUnknownException
        || link instanceof ServiceUnavailableException
        || link instanceof ServiceFailureException
        || (isCatalogs && link instanceof IOException);
  }

  private static String describe(Throwable failure) {
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
        .lines()
        .findFirst()
        .orElse("");
  }

  private String redact(String text) {
    String redacted = text;
    for (String secret : secrets) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }
}
